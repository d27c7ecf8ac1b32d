"""Classes of English words. A word that the fit never saw shares the weight of its class."""

_CLASSES = {
    "wh": "how what whats why where wheres when which who whos hows",
    "aux": "is are does do did can could would will should has have am was shall",
    "not": """not no never cant cannot wont doesnt dont didnt isnt arent wasnt couldnt hasnt havent
        unable nothing none neither nope""",
    "anyone": "anyone anybody someone somebody yall folks everyone",
    "wonder": """wondering wonder curious question questions advice tips pointers recommendations
        recommendation suggestions explain eli0 unsure clarify guidance thoughts""",
    "fault": """crash crashes crashed crashing broke broken breaks breaking bug bugs buggy bugged
        error errors erroring errored fail fails failed failing failure failures freeze freezes
        freezing froze frozen hang hangs hanging hung stuck glitch glitches glitchy glitching
        segfault segfaults segfaulting panic panics exception traceback throws throwing regression
        corrupt corrupts corrupted corruption deadlock deadlocks leak leaks leaking outage timeout
        timeouts unusable unresponsive borked busted flaky dies died dying refuses refused denied
        rejected invalid incorrect incorrectly wrong wrongly garbled mangled mangles vanished
        disappeared disappear disappears disappearing lost loses losing lag lags laggy lagging slow
        sluggish stutters stuttering flickers flickering blank unexpected unexpectedly trouble
        struggling chokes choking stalls stalled unreachable unavailable malfunction oom wiped
        ignores ignoring spinning spins bricked conflict conflicts incompatible""",
    "work": """work works working worked load loads loading open opens opening start starts starting
        connect connects connecting sync syncs syncing run runs running respond responding launch
        boot install login compile build save update show showing play upload""",
    "again": "still again keeps keep constantly randomly suddenly intermittently repeatedly",
    "dislike": """ugh wtf annoying annoyed frustrating frustrated terrible horrible awful useless
        ridiculous disappointed disappointing hate sucks garbage trash worst argh ffs fed sick
        furious angry livid fuming mad upset unacceptable nightmare mess""",
    "wish": """wish wishlist hope hoping hopefully suggestion suggest propose proposal idea request
        requesting enhancement consider petition begging""",
    "please": "please pls plz kindly",
    "need": "need needs lacks lacking missing want wants",
    "add": """add adding added allow allowing support supporting provide offer expose include
        implement enable let bring give make""",
    "option": "option options ability feature features setting toggle flag mode way",
    "good": """good great nice awesome amazing amazingly excellent fantastic brilliant wonderful
        superb perfect perfectly incredible incredibly lovely beautiful beautifully delightful
        delight best cool neat sweet solid flawless flawlessly impressive impressed outstanding
        stellar phenomenal fabulous terrific slick smooth smoothly elegant gorgeous polished handy
        useful helpful joy pleasure gem lifesaver godsend magic magical underrated rocks slaps goat
        goated ftw blazing blazingly snappy reliable happy happier glad thrilled stoked masterpiece
        favourite favorite faster quicker simpler easier nicer
        🎉 🚀 ❤ 😍 🔥 🥰 👏 🙌 💯 🤩 👍 💜 💙""",
    "love": "love loving loved loves adore enjoy enjoying enjoyed obsessed fan recommend",
    "thanks": """thanks thank thx ty cheers kudos congrats congratulations grateful appreciate
        appreciated appreciation shoutout props bravo 🙏""",
    "quit": """leave leaving left ditch ditched ditching drop dropped dropping dump dumped dumping
        abandon abandoned abandoning quit quitting uninstall uninstalled uninstalling cancel
        cancelled canceled cancelling canceling unsubscribed unsubscribing delete deleted deleting
        remove removed removing rid rip ripped ripping retire retired retiring sunset sunsetting
        phasing decommission decommissioned decommissioning discontinuing deprecate deprecating
        bailed bailing churned scrapped scrapping binned tore tearing outgrew outgrown axed""",
    "bye": "bye goodbye farewell adios",
    "move": """switch switched switching move moved moving migrate migrated migrating migration
        transition transitioned transitioning port ported porting jumped jumping hopped converted
        converting rewrote rewriting""",
    "replace": """replace replaced replacing replacement replacements swap swapped swapping traded
        alternative alternatives substitute""",
    "away": "off away out",
    "chore": """chore bump pin configure setup integrate upgrade refactor wip todo ci deps lint
        docs cleanup adopt apply""",
    "news": """released release announcing announces announced introducing launches launched
        tutorial guide blog podcast episode webinar meetup conference newsletter hiring talk slides
        video article course""",
}

CUES = {word: f"<{name}>" for name, words in _CLASSES.items() for word in words.split()}
