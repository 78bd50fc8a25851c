"""A trainer of toy-sized models, for samplers that the library must not offer.

Some are biased on purpose. It takes the library's arithmetic and random numbers, so a seed gives
the same bits on any machine, though not those of the library's own PT.
"""
