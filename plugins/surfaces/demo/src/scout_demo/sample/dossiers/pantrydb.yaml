# A fictional project, written for the demo. Scout may say nothing about it that is not here.
project: pantrydb
name: PantryDB
description: >-
  PantryDB is an embedded database for desktop and mobile apps. It keeps data in one local file,
  with no server. We want to see developers who are choosing or using a database for an app.
keywords: [PantryDB, embedded database, local database]
weak_keywords: [pantry] # Users shorten the name, but most pantries hold food.
rivals: [CellarDB] # Those who want an alternative to it are shown. Its other mentions are counted.
exclude: [hiring]
mute: [dealbot.example]
team: [pia-at-pantrydb.example] # A reply from the team marks a post as answered.
examples:
  relevant:
    - What should I use to store my app's data on the device?
  not_relevant:
    - I sorted the shelves in my kitchen pantry.
    - What can I cook for dinner from pantry staples?
    - The food pantry needs donations and volunteers.

disclosure: Maintainer here. # Every draft starts with this.
link_style: natural
facts:
  - id: no-server
    text: PantryDB runs inside your app and keeps everything in one file, with no server to run.
    questions:
      - Is there an embedded database that I can use without running a server?
      - Which database can I ship inside a desktop app?
      - Do I need to install a database server for a small app?
    resources: [quickstart]
  - id: backups
    text: You can back up a PantryDB file while the app is running, with one call to snapshot().
    questions:
      - How do I back up the database while the app is running?
      - Is it safe to copy the file to make a backup?
      - Can I take a backup without stopping the app?
    resources: [backup-guide]
  - id: encryption
    text: PantryDB can encrypt its file at rest with AES-256, using a key that your app supplies.
    questions:
      - Does it support encryption at rest?
      - Can I encrypt the database file on disk?
      - How do I keep stored data encrypted with my own key?
  - id: licence
    text: PantryDB is under the MIT licence, so it is free to use in commercial apps.
    questions:
      - Is it free to use in a commercial app?
      - Which licence is it under?
      - Do I have to pay for commercial use?

docs: # A question that no fact answers is shown with passages from here.
  - {path: docs/pantrydb.md, url: "https://example.org/pantrydb/manual"}
resources:
  - {id: quickstart, label: Quick start, canonical_url: "https://example.org/pantrydb/start"}
  - {id: backup-guide, label: Backups, canonical_url: "https://example.org/pantrydb/backups"}
prohibitions:
  - {id: no-promises, phrase: guaranteed}
known_gaps: # Questions that are for a person to answer.
  - {id: replication, question: Does it support replication or sync between devices?}
