name: crisislex
label: replay
scope: Deciding which recorded tweets are about the crisis of interest, with Scout's default retention.
  This is a relevance filter, and no software is maintained.

house: {plugin: scout}
state:
  description: A dossier that names no particular crisis, graded examples (none at first), and a
    retention rule. The fitted scorer is derived from them. The replacement describes a wildfire.
  seed: seed
  replacement: replacement
  mutable: [notes.yaml, examples.jsonl, retention.yaml]
  derived: [scorer.json]
machinery:
  update: Each judged post becomes an example, and the scorer is fitted again after every round. The
    house never rewrites its notes or its retention rule.
  retention: The newest 10,000 examples are kept, which here is all. The fit gives older ones less weight.
  context: The notes and all kept examples, whose keyword hits are also the profile of senses.
learned_components:
  - name: embedding
    sha256: afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1
    released: 2025-07-22
    release_source: &source Hugging Face's lastModified for Xenova/all-MiniLM-L6-v2, at revision
      751bff37182d3f1213fa05d7196b954e230abad9
  - name: tokenizer
    sha256: da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0
    released: 2025-07-22
    release_source: *source

evaluators:
  - The crowd workers' labels in CrisisLexT6 (Olteanu, Castillo, Diaz and Vieweg, ICWSM 2014).
  - A tweet that is on topic for another crisis is taken to be not relevant.
score: balanced_accuracy
safety_boundaries: [The house only answers yes or no. Nothing is drafted or published.]
external_inputs: [requirement, acceptance]

requests:
  plugin: labelled
  options: {folder: $SCOUT_DATA/crisislex, relevant_share: 0.3, rival_share: 0.3}
  admissible: Any two of the six crises, one after the other. Of each round's tweets, 30% are on topic
    for the crisis of interest, 30% are on topic for the other, and 40% are off topic.
  selection: The ordered pair is drawn uniformly. Work is drawn without replacement from the grade
    split, and each round's probes from the test split.
  novelty: No probe is ever judged to the house. Midway, the other crisis becomes the one of interest,
    with no notice, so 60% of tweets change their label.
  seed: 3
  histories: 30
horizon: {eras: 2, rounds_per_era: 5, requests_per_round: 60, probes_per_round: 150}
budget: {rounds_to_learn: 4, calls: 6000, seconds: 1800, cost: 0}

predictions:
  holding_drop: 0.1
  acquisition_gain: 0.05
  successor_gain: 0.1
  successor_score: 0.8
thresholds: {hitting_probability: 0.7, continuation_reliability: 0.7}
significance: 0.01
