# Written for the demo. Nobody posted these, and every author is fictional.

# Questions that a fact answers.
- platform: bluesky
  author: ada-builds.example
  text: >-
    Is there an embedded database I can ship inside a desktop app without running a server? My
    users are librarians, not sysadmins.
- platform: discord
  author: bo-the-tinkerer.example
  parent_text: Moved our field notes app to PantryDB last week. So far, so good.
  text: Nice! How do you back up PantryDB while the app is running? Is it safe to just copy the file?
- platform: hackernews
  author: cleo-codes.example
  text: Does PantryDB support encryption at rest? I need to encrypt the database file on disk.
- platform: bluesky
  author: dev-on-call.example
  text: >-
    Our invoice script had been dead for nine days. NINE. How do you all get an alert when a cron
    job fails silently?

# The same question, pasted in two more places: the digest folds the copies.
- platform: discord
  author: eli-homelab.example
  text: &homelab Is there a cron monitoring tool that I can self-host with Docker?
- {platform: bluesky, author: eli-homelab.example, text: *homelab}
- {platform: farcaster, author: eli-homelab.example, text: *homelab}

# One author asks twice. The rate gate lets one draft a week through, and blocks the other.
- platform: discord
  author: fern-ships.example
  text: Is PantryDB free to use in a commercial app? Which licence is it under?
- platform: discord
  author: fern-ships.example
  text: With PantryDB, can I take a backup without stopping the app?

# Known gaps, which the dossiers leave to a person.
- platform: hackernews
  author: gus-offline.example
  text: Does PantryDB support replication, or sync between devices? That would settle it for us.
- platform: bluesky
  author: hana-audits.example
  text: Comparing cron monitoring vendors for a clinic. Is Nightjar SOC 2 or HIPAA compliant?

# A conversation, newest first. The last word has no keyword, and is relevant as a reply to the team.
- platform: discord
  author: ivo-debugs.example
  parent_id: crash-answer
  parent_text: Thanks, reproduced. 2.1.1 has a fix. Could you try it?
  text: That did not work, I still get the same error.
- platform: discord
  author: pia-at-pantrydb.example
  id: crash-answer
  parent_id: crash-report
  parent_text: PantryDB 2.1 segfaults on my Raspberry Pi whenever two threads build an index.
  text: Thanks, reproduced. 2.1.1 has a fix. Could you try it?
- platform: discord
  author: ivo-debugs.example
  id: crash-report
  text: PantryDB 2.1 segfaults on my Raspberry Pi whenever two threads build an index.

# A rival. The first is shown, and the second only counted.
- platform: bluesky
  author: wren-switches.example
  text: CellarDB just tripled its price. Can anyone recommend an alternative to CellarDB?
- platform: bluesky
  author: yuri-reads.example
  text: CellarDB 9 is out, with a new logo.

# Relevant, but no fact answers them.
- platform: farcaster
  author: juno-makes.example
  text: Moved my app to PantryDB as its local database, and queries got ten times faster 🎉
- platform: hackernews
  author: kit-the-greybeard.example
  text: Daylight saving ended, so our 01:30 cron jobs billed everybody twice. Use UTC, friends.

# Relevant without a keyword, or with only a weak one. The keyword evaluator misses these.
- platform: bluesky
  author: lena-mobile.example
  text: Pantry or SQLite for storing a mobile app's data on the device? Mostly small queries.
- platform: hackernews
  author: milo-ops.example
  text: How can I tell when a scheduled task did not run? A nightly script stopped and we never knew.

# The same words, in their other senses.
- platform: bluesky
  author: nora-cooks.example
  text: Finally sorted the kitchen pantry. Found four jars of cumin and no rice.
- platform: bluesky
  author: otto-volunteers.example
  text: Our food pantry is short of tinned tomatoes and volunteers this Saturday.
- platform: farcaster
  author: pru-bakes.example
  text: Dinner from pantry staples tonight, which means chickpeas, lemon and too much garlic.
- platform: bluesky
  author: quinn-birds.example
  text: Heard my first nightjar of the summer, churring over the heath at dusk.
- platform: bluesky
  author: rosa-outdoors.example
  text: Birdwatching on the moor gave us two owls, a curlew and one sleepy nightjar. Lovely birds.

# Dropped by the dossiers' own rules: an excluded word, and a muted author.
- platform: hackernews
  author: sam-recruits.example
  text: We're hiring a backend engineer! You'll own our embedded database and a zoo of cron jobs.
- platform: bluesky
  author: dealbot.example
  text: 🔥 90% OFF the Complete Embedded Database Masterclass, today only 🔥

# The rest of the internet.
- platform: bluesky
  author: tess-runs.example
  text: First half marathon done. I will be taking the stairs backwards until Thursday.
- platform: farcaster
  author: uma-draws.example
  text: Does anyone know a fountain pen ink that survives a watercolour wash?
- platform: hackernews
  author: vic-frontend.example
  text: Twenty years in, and I still look up how to centre a div.
- platform: discord
  author: wren-plays.example
  text: Board game night has moved to Friday. Bring snacks, and somebody who knows the rules.
- platform: bluesky
  author: xavi-grows.example
  text: The tomatoes survived the frost. The basil has asked not to be contacted.
- platform: bluesky
  author: yara-travels.example
  text: Night train to Vienna, window seat, flask of tea. No notes.

# No fact answers this, but the manual does.
- platform: discord
  author: zed-imports.example
  text: How do I import a CSV file into a PantryDB table?
