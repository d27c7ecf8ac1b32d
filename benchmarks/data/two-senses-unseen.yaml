# Laid out as two-senses.yaml, and as invented and model-labelled. No constant was chosen on these.
- project: spark
  word: spark
  description: Apache Spark, the engine for large-scale data processing. Posts about jobs, clusters and tuning.
  not_relevant:
    - Changed the spark plugs and it still misfires.
    - We went on three dates but there was no spark.
    - One spark from a barbecue set the whole hillside alight.
  right:
    - Spark job dies with out of memory on the last stage, every single night
    - Is it worth learning Spark if our data fits in one machine?
    - How many partitions should I give Spark for 2 TB of parquet
    - moved the nightly ETL off spark and nobody noticed
    - Spark keeps shuffling even though both tables are bucketed
    - Anyone running Spark on Kubernetes in production?
    - Interview tomorrow is all Spark and SQL, wish me luck
    - Why is my Spark UDF forty times slower than the built-in?
    - Spark 4 is out
    - Our Spark bill doubled after someone removed a filter
  wrong:
    - That conversation might spark a new idea for my novel
    - Saw a spark when I plugged the kettle in, should I call someone?
    - If it does not spark joy it goes to the charity shop
    - The substitute gave them the spark they needed in the second half
    - New tariffs spark protests in the capital
    - Ten years married and the spark is still there
    - No spark on cylinder two, coil or lead?
    - Reading Muriel Spark for the first time and loving it
    - A ferro rod will throw a spark even when it is wet
    - She lost her spark after the second year of teaching
- project: vault
  word: vault
  description: We run a secrets manager called Vault. Posts about storing API keys, certificates and credentials.
  not_relevant:
    - She cleared 4.80 in the pole vault.
    - Thieves drilled into the bank vault over the weekend.
    - The band is releasing six songs from the vault.
  right:
    - Vault sealed itself after a restart and nobody can find the unseal keys
    - How do you get Vault tokens into CI without leaking them in logs?
    - rotating database passwords with vault was easier than I feared
    - Vault or plain encrypted env files for a team of four?
    - Our Vault policy denies a path that I can clearly see is allowed
    - Using Vault as an internal CA, any gotchas?
    - Vault agent sidecar adds ten seconds to pod start
    - Spent the day upgrading Vault. Never again
    - Can Vault log who read which secret
    - LDAP login to Vault broke this morning
  wrong:
    - Her vault scored 15.2 and the crowd went wild
    - The ribbed vault of this cathedral is 800 years old
    - Finally left the vault in Fallout and died in a minute
    - Seeds from 40 countries arrived at the vault in Svalbard
    - A win on Sunday would vault them into second place
    - The family vault in the churchyard needs repairs
    - Old wedding photo from the vault, look at that hair
    - The restaurant is in a former bank, and you eat in the vault
    - Learning to vault over walls at parkour class
    - Gold is being moved from a vault in London to New York
- project: chess
  word: bishop
  description: A chess club and school. We want posts about playing and studying chess.
  not_relevant:
    - The bishop will lead the Easter service.
    - Elizabeth Bishop is my favourite poet.
    - Driving up to Bishop for a weekend of climbing.
  right:
    - Hung my bishop on move nine, resigned on move ten
    - Is a bishop really worth more than a knight?
    - Cannot for the life of me mate with bishop and knight
    - Opposite coloured bishop endings are not always drawn
    - He sacrificed the bishop on h7 and I never saw it coming
    - What do I do with my bad bishop in the French?
    - My five year old calls the bishop the pointy one and still beat me
    - Fianchetto the bishop, castle, hope for the best
    - Lost a bishop from my wooden set, where can I get just one
    - The bishop pair won that game by itself
  wrong:
    - A new bishop has been named for the diocese
    - The bishop spoke in the Lords about child poverty
    - Train to Bishop Auckland is cancelled again
    - Bishop is the best character in Aliens
    - Our son was confirmed by the bishop on Sunday
    - John Bishop was hilarious last night
    - Bishop threw for three touchdowns
    - A medieval bishop was buried with this ring
    - Snow on the mountains above Bishop this morning
    - The bishop has resigned after the inquiry
- project: knitting
  word: cable
  description: A yarn shop. We want posts from knitters about stitches, patterns and wool.
  not_relevant:
    - Which HDMI cable do I need for this monitor?
    - We cancelled cable and only stream now.
    - The cable car is closed because of wind.
  right:
    - Crossed a cable the wrong way twelve rows back and now I cannot unsee it
    - First cable jumper is off the needles!
    - Can you do a cable without the little extra needle?
    - This cable chart is making my eyes swim
    - Does a cable show up well in dark alpaca
    - My cable hat came out far too tight, should I block it?
    - Gran knitted this cable cardigan in 1974
    - How much more yarn does a cable panel eat than stockinette
    - The cable cast on is so much neater
    - Looking for an easy cable scarf for a beginner
  wrong:
    - An undersea cable was cut in the Baltic
    - My charging cable only works at one angle
    - Cable news is unwatchable in an election year
    - Cable rows and then squats, that is the whole workout
    - Brake cable snapped on the way down the hill
    - The cable guy gave me a window of eight to five
    - Proud of the cable management under my desk
    - The puppy chewed through another cable
    - Each cable on the bridge holds 200 tonnes
    - A leaked diplomatic cable says otherwise
- project: astronomy
  word: mercury
  description: An astronomy magazine. Posts about observing the planets and about space missions.
  not_relevant:
    - Is there too much mercury in tinned tuna?
    - Freddie Mercury had the best voice in rock.
    - The mercury will hit 38 degrees tomorrow.
  right:
    - Caught Mercury low in the west just after sunset
    - The probe sent back new pictures of craters on Mercury
    - Why does Mercury have such a huge iron core?
    - When is the next transit of Mercury
    - There is ice at the poles of Mercury, which still amazes me
    - Mercury and Venus will be two degrees apart on Friday
    - A day on Mercury is longer than its year
    - Never once managed to find Mercury with my binoculars
    - Relativity explained the orbit of Mercury
    - Mercury at greatest elongation this week
  wrong:
    - Broke an old thermometer, how do I clean up mercury
    - My dentist wants to replace my mercury fillings
    - Mercury is in retrograde, so do not text your ex
    - The Mercury beat the Aces in overtime
    - Gold miners are poisoning the river with mercury
    - Selling my 1967 Mercury Cougar
    - The Mercury Prize shortlist is out
    - My Mercury outboard will not start when cold
    - We bank with Mercury at our startup
    - Mercury was the messenger of the Roman gods
