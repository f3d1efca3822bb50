"""Which words of a question say nothing about its subject?

They are indexed like any other, and searched for when a query has nothing else.
"""

STOP_WORDS = frozenset(
    """
    a about after again all also am an and any anything are as at be because been before being
    between both but by can could did do does doing done during each else for from had has have
    having he her here hers him his how i if in into is it its just me mine more most much many
    must my myself no nor not of on once only or other our ours own please same shall she should
    so some something still such than that the their theirs them then there these they this those
    through to too until up us very was we were what whatever when where whether which while who
    whom whose why will with would you your yours
    aren't can't cannot couldn't didn't doesn't don't hadn't hasn't haven't i'd i'll i'm i've isn't
    shouldn't they're they've wasn't we'd we'll we're we've weren't won't wouldn't you'd you'll
    you're you've
    """.split()
)
