# A fictional project, written for the demo. Scout may say nothing about it that is not here.
project: nightjar
name: Nightjar
description: >-
  Nightjar monitors cron jobs and scheduled tasks, and sends an alert when one fails or does not
  run. We want to see people whose scheduled jobs fail silently, or who want to monitor them.
keywords: [cron job, cron jobs, cron monitoring]
weak_keywords: [nightjar] # It is also a bird.
exclude: [hiring]
examples:
  relevant:
    - Our nightly script stopped running and nobody noticed for days.
  not_relevant:
    - We heard a nightjar calling at dusk on our birdwatching walk.
    - A photo of a nightjar, a bird with wonderful camouflage.

link_style: natural
facts:
  - id: missed-runs
    text: Nightjar expects a ping from each job, and alerts you when one is late or missing.
    questions:
      - How do I get an alert when a cron job fails silently?
      - How can I tell when a scheduled task did not run?
      - Can I be notified when a job stops running?
    resources: [first-check]
  - id: self-hosting
    text: You can self-host Nightjar as a single Docker container.
    questions:
      - Is there a monitoring tool that I can self-host with Docker?
      - Can I self-host it on my own hardware?
      - Is there a Docker image?

resources:
  - {id: first-check, label: Your first check, canonical_url: "https://example.org/nightjar/start"}
known_gaps:
  - {id: compliance, question: Is it SOC 2 or HIPAA compliant?}
