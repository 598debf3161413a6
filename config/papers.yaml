# The two papers' methods in place of ours: see docs/papers.md.
# For the launch files (params_file:=) and for the commands (--config).
/**/ball_node:
  ros__parameters:
    methods:
      ball: ballseg

/**/scoring_node:
  ros__parameters:
    methods:
      hoop: bsd
      scoring: bsd
