"""Ready-made word lists. No word of a list lies inside another, forwards or backwards."""

_THEMES = {
    "tea": "assam ceylon chai chamomile darjeeling hibiscus jasmine kettle matcha oolong "
    "peppermint rooibos saucer sencha teapot",
    "python": "argument boolean function import index integer list loop module print "
    "recursion return slice string tuple",
    "space": "asteroid comet crater eclipse galaxy gravity jupiter meteor nebula orbit "
    "planet quasar rocket saturn telescope",
    "animals": "badger dolphin falcon gecko giraffe hedgehog koala lemur octopus otter "
    "panda penguin tortoise walrus zebra",
    "music": "ballad cello chord clarinet drum flute guitar harmony melody octave "
    "piano rhythm tempo trumpet violin",
}
THEMES = {name: tuple(words.split()) for name, words in _THEMES.items()}
