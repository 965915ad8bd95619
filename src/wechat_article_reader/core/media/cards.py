"""Find the cards of an article whose files can be saved, and put a player under each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from ..domain.document import Node, Player, Run, runs_in
from ..domain.transform import with_runs
from ..wechat.body.embeds import MediaCard, media_cards


def cards_in(nodes: Iterable[Node]) -> list[MediaCard]:
    """Return the account's own audio and video, in order, each once."""
    return list({card.id: card for card in media_cards(list(runs_in(nodes)))}.values())


def with_players(nodes: tuple[Node, ...], players: Mapping[str, Player]) -> tuple[Node, ...]:
    """Add a line with its player to each card that has one. `players` is by the card's id."""

    def played(runs: Sequence[Run]) -> Iterator[Run]:
        yield from runs
        for card in media_cards(runs):
            if card.id in players:
                yield from (Run("\n"), Run(card.title, player=players[card.id]))

    return with_runs(nodes, played) if players else nodes
