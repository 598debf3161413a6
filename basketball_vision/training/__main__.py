"""Trains the shipped models. Run it again after a kill, and it goes on where it was."""

import argparse
from pathlib import Path

import torch

from basketball_vision.process import tune_process
from basketball_vision.training.recipe import SCHEDULE, Stage

parser = argparse.ArgumentParser(prog="python -m basketball_vision.training", description=__doc__)
parser.add_argument("data", type=Path, help="the folder with stills/, clips/ and rim/")
parser.add_argument("--runs", type=Path, default=Path("runs"), help="where the results go")
parser.add_argument("--stages", nargs="+", choices=SCHEDULE, default=SCHEDULE, help="default: all")
parser.add_argument("--negatives", nargs="+", type=Path, default=[], help="videos of other things")
parser.add_argument("--threads", type=int, default=torch.get_num_threads())
arguments = parser.parse_args()
tune_process()
torch.set_num_threads(arguments.threads)
for stage in arguments.stages:
    Stage(stage, arguments.data, arguments.runs, arguments.negatives).run()
