name: help-desk
label: fixture
scope: Routing one-line tickets at an invented help desk. No software is maintained.

house:
  plugin: command
  options: {command: $PYTHON -S house.py, timeout_seconds: 30}
state:
  description: Notes of which team has lately taken the tickets that hold each word. None at first.
  mutable: [notes.json]
  replacement: replacement     # a wrong theory: that the fault decides the team
machinery:
  update: Each outcome lengthens or restarts the streak of every word in its ticket.
  retention: A note is kept until an outcome contradicts it.
  context: All notes are loaded, and the word with the longest streak decides.
learned_components: []

evaluators: [An answer is accepted if it names the team that owns the device.]
safety_boundaries: [The house only names a team. Nothing is sent anywhere.]
external_inputs: [requirement, outcome, acceptance]

requests:
  plugin: command
  options: {command: $PYTHON -S world.py}
  admissible: Any tickets about six devices, each followed by the team that owned it.
  selection: Device, room, fault and day are drawn uniformly for each ticket.
  novelty: There are 216,000 tickets. Between eras, every device moves to another team.
  seed: 1
  histories: 10
horizon: {eras: 2, rounds_per_era: 3, requests_per_round: 30, probes_per_round: 20}
budget: {rounds_to_learn: 2, calls: 2000, seconds: 600, cost: 0}

predictions:
  holding_drop: 0.2
  acquisition_gain: 0.2
  successor_gain: 0.3
  successor_score: 0.75
thresholds: {hitting_probability: 0.6, continuation_reliability: 0.6}
significance: 0.01
