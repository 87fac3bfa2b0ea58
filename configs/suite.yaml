# One problem of every workload, for comparing devices. docs/suite.md explains the score.
suite_version: 1            # a later version adds entries, and never changes one
devices: [gpu, any]         # the first selector that matches wins
budget: 10m                 # for the whole run
coverage: false
floors: false
suite:
  muca-ising2d:  {workload: muca-ising2d,  problem: {L: 32}}
  muca-potts2d:  {workload: muca-potts2d,  problem: {L: 32, q: 10}}
  wang-landau:   {workload: wang-landau,   problem: {L: 32, window: 64}}
  dos-ising2d:   {workload: dos-ising2d,   problem: {L: 64}}
  dos-ising3d:   {workload: dos-ising3d,   problem: {L: 16}}
  ising2d:       {workload: ising2d,       problem: {L: 4096}}
  ising3d:       {workload: ising3d,       problem: {L: 128}}
  potts2d:       {workload: potts2d,       problem: {L: 1024, q: 10}}
  spinglass:     {workload: spinglass,     problem: {L: 8, dimensions: 3, temperatures: 16, share: 32}}
  swendsen-wang: {workload: swendsen-wang, problem: {L: 1024, q: ising}}
  heisenberg2d:  {workload: heisenberg2d,  problem: {L: 1024, beta: 1, precision: single}}
  xy-hmc:        {workload: xy-hmc,        problem: {L: 1024, precision: single, leapfrog_steps: 20}}
