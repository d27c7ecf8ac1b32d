# Keywords with a second sense. Every dossier and post here was written and labelled by a language
# model, and no post is real. Each project's `word` is in all of its posts, `right` in the sense
# that the project means and `wrong` in another. `not_relevant` holds examples for the dossier.
- project: rust
  word: rust
  description: >-
    The Rust programming language. We want posts about writing Rust, the borrow checker, cargo,
    crates and the compiler.
  not_relevant:
    - How do I get rust off an old iron gate?
    - There is rust coming through the paint on my van.
    - We got raided again on our Rust server last night.
  right:
    - Rewrote our log parser in Rust and it uses a tenth of the memory
    - Why does Rust say this value was moved when I only printed it?
    - async in rust still confuses me, what does Pin actually do
    - Is Rust a good first language or should I start with Python?
    - Our Rust builds take eleven minutes in CI. Any tips?
    - Finally understood lifetimes. Rust, I forgive you
    - Which Rust web framework would you pick for a small API?
    - calling a C library from rust, bindgen or by hand?
    - The kernel has another driver written in Rust now
    - Rust enums and pattern matching have spoiled me for everything else
    - Day 4 of advent of code in Rust, iterators are lovely
    - rust error handling, anyhow or thiserror for a library?
    - Go or Rust for a CLI tool that has to start fast
    - Got my Rust firmware blinking an LED on the ESP32
  wrong:
    - Soaked the pliers in vinegar overnight and the rust came right off
    - Mechanic says the rust on the subframe will fail inspection
    - My cast iron pan has rust spots, is it ruined?
    - Orange rust all over the leaves of my roses again
    - Wearing a rust coloured jumper because it is finally autumn
    - He showed a bit of rust in his first match back from injury
    - Growing up in the Rust Belt teaches you about closed factories
    - Best primer to stop rust on a steel railing?
    - Rust wipe day, who wants to build a base with me
    - The bridge is closed while crews repair rust damage
    - There is rust in the water from the hot tap
    - Stainless steel is not supposed to rust, and yet
    - Bike chain is solid rust after one winter outside
    - Rust Never Sleeps is still the best Neil Young record
- project: python
  word: python
  description: We support people who program in Python, with packaging, typing, testing and debugging.
  not_relevant:
    - My pet python shed its skin today.
    - Watching Monty Python with my dad.
  right:
    - How do I read a huge CSV in Python without running out of memory?
    - python virtual environments will be the end of me
    - Upgraded to the new Python and half my wheels will not build
    - Wrote a little Python script to rename all my photos
    - Why is a mutable default argument a bug in Python?
    - Teaching my daughter Python with turtle graphics
    - Is there a Python library for parsing PDFs that actually works
    - python threads vs asyncio for a scraper?
    - My Python service leaks memory and I cannot find where
    - Moved our data pipeline from R to Python this year
    - TIL you can use else on a for loop in Python
    - Python dataclasses or attrs in a new project?
  wrong:
    - My ball python has refused food for three weeks
    - A 17 foot python was caught in the Everglades
    - Monty Python and the Holy Grail is fifty years old
    - What humidity does a carpet python need?
    - Found a python curled up in the roof of our shed
    - Those python print boots are a crime
    - The dead parrot is the best Python sketch, fight me
    - The zoo's python laid twenty eggs
    - Took the Colt Python to the range today
    - Python hunters are paid by the foot in Florida
    - How big a tank for an adult python?
    - That python swallowed a whole deer
- project: swift
  word: swift
  description: >-
    We make tools for developers who build iOS and macOS apps in Swift. We want questions about the
    language, SwiftUI and Xcode.
  not_relevant:
    - Taylor Swift announced a new tour.
    - The bank wants a SWIFT code for the transfer.
    - Wishing you a swift recovery.
  right:
    - Swift concurrency warnings everywhere after the update
    - How do I decode nested JSON in Swift?
    - Porting our old Objective-C app to Swift, one file at a time
    - swift optionals finally clicked for me
    - Is anyone running Swift on the server in production?
    - The Swift compiler is unable to type-check this expression, again
    - Struct or class for a view model in Swift?
    - Shipped my first iPhone app, all Swift
    - Swift package manager will not resolve my dependencies
    - Kotlin and Swift feel like the same language some days
    - Retain cycle in a Swift closure cost me the afternoon
    - Best book for learning Swift as a web dev?
  wrong:
    - Got Taylor Swift tickets after six hours in the queue
    - The minister promised swift action on rents
    - Is the SWIFT code the same as the BIC?
    - First swift of the summer screaming over the rooftops
    - Selling my Suzuki Swift, 40k miles, one owner
    - Wishing her a swift recovery after the operation
    - Reading Jonathan Swift for class and he is so mean
    - Thanks to support for the swift reply about my parcel
    - Several banks were cut off from SWIFT
    - The new Swift album is all breakup songs
    - The current is swift here, do not swim
    - Justice was swift and the fans were not happy
- project: kafka
  word: kafka
  description: Apache Kafka, the event streaming platform. Brokers, topics, partitions and consumers.
  not_relevant:
    - Reading The Trial by Franz Kafka.
    - This paperwork is straight out of Kafka.
  right:
    - Kafka consumer lag keeps growing after every deploy
    - Do we really need Kafka or would a Postgres queue do?
    - exactly once in kafka is a lie, right?
    - Our Kafka cluster ran out of disk at 3am
    - RabbitMQ vs Kafka for order events
    - How long should Kafka retention be for audit logs
    - Running Kafka locally in Docker without ZooKeeper
    - Schema changes broke all of our Kafka pipelines
    - The managed Kafka bill is bigger than our database bill
    - Replaying a week of messages from Kafka to rebuild the index
  wrong:
    - Kafka's letters to Milena are breaking my heart
    - Just finished Kafka on the Shore
    - Visited the Kafka museum in Prague
    - Renewing my visa is pure Kafka
    - Kafka asked his friend to burn everything he wrote
    - Woke up feeling like the beetle in Kafka
    - Which translation of Kafka should I read first?
    - Camus, Kafka and Dostoevsky, my cheerful holiday reading
    - My cat Kafka knocked the plant over
    - Essay on guilt and fathers in Kafka due tomorrow
- project: wildfire
  word: wildfire
  description: >-
    We track forest and brush fires. We want reports of fires, smoke, evacuations, containment and
    damage to homes.
  not_relevant:
    - The rumour spread like wildfire.
    - Listening to Wildfire on repeat.
  right:
    - Wildfire jumped the highway, we are packing the car now
    - The wildfire north of town is 30 percent contained
    - Can't see the hills today for wildfire smoke
    - My aunt lost her house in the wildfire
    - Helicopters have been dropping water on the wildfire all night
    - School is closed tomorrow because of the wildfire
    - Lightning started a new wildfire near the lake
    - Shelter open at the fairground for wildfire evacuees and their animals
    - Two crew members hurt fighting the wildfire
    - Power is being cut to lower wildfire risk in this wind
  wrong:
    - That meme is spreading like wildfire
    - Gossip goes round this office like wildfire
    - Wildfire by John Mayer is such a summer song
    - Dinner at Wildfire, the steak was great
    - The stomach bug went through the nursery like wildfire
    - These sneakers are selling like wildfire
    - Her love was a wildfire and I was paper
    - Cersei and the wildfire is still the best episode
    - New wildfire eyeshadow palette just arrived
    - Our under 12s beat the Wildfire three to one
- project: floods
  word: flooded
  description: We map flooding. We want reports of high water, closed roads, damaged homes and rescues.
  not_relevant:
    - My inbox is flooded with spam.
    - I was flooded with memories.
  right:
    - The underpass on Mill Road is flooded, go round
    - Basement flooded again after last night's storm
    - River burst its banks and the whole high street is flooded
    - Trains cancelled, the line is flooded at the junction
    - Firemen pulled a driver out of a flooded car
    - Our fields have been flooded for a week, the crop is gone
    - Hundreds of houses flooded as the dam overflowed
    - School shut, ground floor completely flooded
    - Three hours of rain and the metro is flooded
    - Taking the boat out to check on flooded neighbours
  wrong:
    - My timeline is flooded with wedding photos
    - Relief flooded through me when she answered
    - The market is flooded with cheap copies
    - We were flooded with applications for the job
    - Sunlight flooded the kitchen this morning
    - Fans flooded the pitch at the final whistle
    - Heard that song and the memories flooded back
    - Bots flooded the chat during the stream
    - I think I flooded the engine on the mower
    - The station was flooded with complaints about the advert
- project: sourdough
  word: starter
  description: We sell sourdough supplies, and help home bakers with their bread.
  not_relevant:
    - The starter motor on my truck is dead.
    - Who is the starter in tonight's game?
  right:
    - My starter smells like nail polish, is it dead?
    - How often do you feed a starter that lives in the fridge
    - Starter doubled in four hours, baking tomorrow
    - Rye or white flour for a new starter?
    - What do you all do with starter discard
    - Loaf came out dense again, I blame my starter
    - There is grey liquid on top of my starter
    - Neighbour gave me some of her 20 year old starter and the crumb is perfect
    - Can I use starter in pizza dough instead of yeast?
    - Kitchen is too cold and the starter will not rise
  wrong:
    - Car just clicks, starter or battery?
    - Which starter did you pick, Charmander or Squirtle
    - He will be the starter at quarterback on Sunday
    - There is no such thing as a starter home any more
    - Made a starter pack of science accounts to follow
    - That proposal is a non starter
    - Had the prawns as a starter and lamb for the main
    - Good conversation starter for a first date?
    - Looking for a self starter to join our sales team
    - Is this a decent starter guitar for a ten year old
- project: notion
  word: notion
  name: Notion
  description: >-
    We make templates for Notion, the notes and workspace app. We want posts about organising work
    in it, its databases and its alternatives.
  not_relevant:
    - I reject the notion that people cannot change.
    - She had a vague notion of where it was.
  right:
    - Spent all Sunday on my Notion dashboard instead of working
    - How do I link two databases in Notion?
    - Notion is so slow on my phone, thinking of Obsidian
    - Our whole company wiki lives in Notion and nobody can find anything
    - anyone have a good notion setup for tracking uni assignments
    - Can Notion do recurring tasks yet?
    - Exported everything from Evernote to Notion
    - Notion formulas are a dark art
    - I need Notion to work offline
    - Using Notion as a CRM for my freelance clients
  wrong:
    - The notion that taxes always hurt growth is wrong
    - I have no notion what he was talking about
    - Kant's notion of duty is hard to love
    - Took a notion to walk to the coast
    - Notion by Kings of Leon just came on
    - The very notion of a four day week upsets my boss
    - Let go of the notion that you must be productive all day
    - A romantic notion, but farming is hard work
    - The study challenges the notion that memory is fixed
    - Where did this notion come from that cats are aloof
