"""Small talk, which shows what texts have in common merely by being in one language.

To an English model, any two Russian texts look alike. Taking the direction of Russian small talk
out of a Russian dossier leaves what little the model can tell of its subject.
"""

CHATTER = (
    "Good morning, everyone. I don't know what we are doing today, but it was nice to see you.",
    "Buenos días a todos. No sé qué vamos a hacer hoy, pero me alegro mucho de verte por aquí.",
    "Bom dia a todos. Não sei o que vamos fazer hoje, mas foi muito bom ver você por aqui.",
    "Bonjour à tous. Je ne sais pas ce que nous allons faire, mais c'est un plaisir de vous voir.",
    "Guten Morgen zusammen. Ich weiß nicht, was wir heute machen, aber schön, dich zu sehen.",
    "Buongiorno a tutti. Non so che cosa facciamo oggi, ma è stato un piacere vederti di nuovo.",
    "Goedemorgen allemaal. Ik weet niet wat we vandaag doen, maar het was leuk om je te zien.",
    "Dzień dobry wszystkim. Nie wiem, co dzisiaj robimy, ale bardzo miło było cię zobaczyć.",
    "Herkese günaydın. Bugün ne yapacağımızı bilmiyorum ama seni görmek çok güzeldi.",
    "Selamat pagi semua. Saya tidak tahu apa yang kita lakukan hari ini, tapi senang bertemu kamu.",
    "Всем доброе утро. Не знаю, что мы сегодня будем делать, но было приятно тебя увидеть.",
    "صباح الخير جميعا. لا أعرف ماذا سنفعل اليوم، لكن كان من الجميل أن أراك.",
    "सभी को सुप्रभात। मुझे नहीं पता कि आज हम क्या कर रहे हैं, लेकिन आपसे मिलकर अच्छा लगा।",
    "大家早上好。我不知道我们今天要做什么，不过很高兴见到你。",
    "みなさん、おはようございます。今日は何をするかわかりませんが、会えてよかったです。",
    "여러분 좋은 아침입니다. 오늘 뭘 할지 모르겠지만 만나서 반가웠어요.",
)
