"""The documents that belong to no series, by topic."""

from . import abroad, car, family, health, home, kitchen, money, travel, versions, work

ONE_OFFS = tuple(
    one_off
    for topic in (abroad, car, family, health, home, kitchen, money, travel, versions, work)
    for one_off in topic.DOCUMENTS
)
