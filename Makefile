# make demo [VIDEO=path] [OUT=folder]   play a scene through the nodes, and write its report
# make test                             ruff, mypy and the tests

BUILD := .build/$(or $(ROS_DISTRO),wheels)
PACKAGE := CMakeLists.txt package.xml basketball_vision config launch msg resource srv
SOURCES := $(shell find $(PACKAGE) -name __pycache__ -prune -o -print)
RUN := scripts/run
OUT ?= out

# Paths reach the shell as variables, so that any character may be in them.
override VIDEO := $(value VIDEO)
override OUT := $(value OUT)
export VIDEO OUT

.PHONY: demo test build clean

demo: build
	@$(RUN) python -m basketball_vision.ros.demo --source="$$VIDEO" --out="$$OUT"

test: build $(BUILD)/test-tools.done
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) python -m pytest --ignore test/ros -n auto --maxprocesses 4 --dist worksteal
	@# The nodes keep real time, so their tests have the machine to themselves.
	$(RUN) python -m pytest test/ros

build: $(BUILD)/build.done

clean:
	rm -rf .build

$(BUILD)/venv.done: scripts/set-up setup.py requirements/ros.txt requirements/ros-wheels.txt
	@scripts/set-up $(BUILD)/venv
	@touch $@

$(BUILD)/test-tools.done: $(BUILD)/venv.done requirements/test.txt
	$(RUN) pip install -q -c $(BUILD)/venv/constraints.txt -r requirements/test.txt \
		onnx safetensors timm torch
	@touch $@

# colcon gets a copy, because CMake refuses numpy's headers from a venv inside the source folder.
$(BUILD)/build.done: $(BUILD)/venv.done $(SOURCES)
	@rm -rf $(BUILD)/install $(BUILD)/src && mkdir $(BUILD)/src && cp -a $(PACKAGE) $(BUILD)/src
	@$(RUN) colcon --log-base $(BUILD)/log build --paths $(BUILD)/src \
		--build-base $(BUILD)/build --install-base $(BUILD)/install \
		--cmake-args -Wno-dev -DBUILD_TESTING=OFF -DPython3_EXECUTABLE="$(CURDIR)/$(BUILD)/venv/bin/python"
	@touch $@
