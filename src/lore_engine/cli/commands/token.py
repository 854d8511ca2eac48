"""`lore token`: tokens for the HTTP server."""

from contextlib import closing
from typing import Annotated

import typer

from lore_engine.cli import options
from lore_engine.cli.open_world import open_world, resolve_viewer, world_root
from lore_engine.cli.output import print_json, say, warn
from lore_engine.engine import Engine
from lore_engine.model.problem import BadCallError
from lore_engine.model.secrecy import Viewer
from lore_engine.queries.paging import Json
from lore_engine.story.address import PIN
from lore_engine.tools.registry import Toolbox
from lore_engine.writes.tokens import DEFAULT_RATE, TOKENS_LOST, Token

app = typer.Typer(
    help="Make, list and revoke tokens for `lore serve`.", no_args_is_help=True, rich_markup_mode=None
)


@app.command()
def create(
    context: typer.Context,
    character: options.As = None,
    at: options.At = None,
    tier: options.Tier = None,
    upto: options.Upto = None,
    author: options.Author = False,
    write: Annotated[bool, typer.Option("--write", help="Let an author's token write.")] = False,
    name: Annotated[str, typer.Option(help="A name to list and revoke it by.")] = "",
    groups: Annotated[
        str | None, typer.Option("--tools", help="Tool groups, with commas between. Default: all.")
    ] = None,
    rate: Annotated[int, typer.Option(min=1, max=10**9, help="Requests a minute.")] = DEFAULT_RATE,
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """Make a token that is bound to one viewer, and print it. Once one exists, every request needs one."""
    viewer = options.viewer_from(character, at, tier, upto, author)
    if viewer.is_author and not author:
        raise BadCallError(
            "a token must name its viewer: --as CHARACTER, --tier TIER, --upto SCENE or --author"
        )
    _check_groups(viewer, groups, write)
    with open_world(world_root(context, world)) as engine:
        viewer = resolve_viewer(engine, viewer, pinned=True)
        secret, token = engine.tokens.create(viewer, name, write, groups or "", rate)
    if as_json:
        print_json({"token": secret} | _listed(token))
    else:
        warn(f"Token {token.id}, for {_whose(token)}. It is shown only this once:")
        print(secret)


@app.command("list")
def list_tokens(context: typer.Context, world: options.World = None, as_json: options.Json = False) -> None:
    """List the tokens. Their secrets are not kept."""
    with closing(Engine(world_root(context, world))) as engine:
        tokens, are_required = engine.tokens.all(), engine.tokens.are_required()
    if as_json:
        print_json({"tokens": list(map(_listed, tokens))})
        return
    for token in tokens:
        rate = f"{token.rate}/min"
        remarks = (token.name, "writes" * token.writes, token.tools, rate, "REVOKED" * token.revoked)
        say(f"{token.id}  {token.created}  {_whose(token)}  ({', '.join(filter(None, remarks))})")
    if are_required and not tokens:
        say(TOKENS_LOST)
    elif not tokens:
        say("There are no tokens, so `lore serve` treats every local caller as the author.")


@app.command()
def revoke(
    context: typer.Context,
    token: Annotated[str, typer.Argument(help="Its id, its name, or the token itself.")],
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """Revoke a token. Running servers refuse its very next request."""
    with closing(Engine(world_root(context, world))) as engine:
        revoked = [one.id for one in engine.tokens.revoke(token)]
    if as_json:
        print_json({"revoked": revoked})
    else:
        say(f"Revoked {', '.join(revoked)}.")


@app.command()
def reset(context: typer.Context, world: options.World = None, as_json: options.Json = False) -> None:
    """Forget every token, so that the next `lore serve` takes every caller on loopback for the author."""
    with closing(Engine(world_root(context, world))) as engine:
        count = engine.tokens.reset()
    if as_json:
        print_json({"forgotten": count})
    else:
        say(f"Tokens forgotten: {count}. The next `lore serve` treats every local caller as the author.")


def _check_groups(viewer: Viewer, groups: str | None, write: bool) -> None:
    # An empty value is most likely an unset shell variable, and must not stand for every tool.
    if groups is not None and not groups.replace(",", " ").strip():
        raise BadCallError("--tools cannot be empty; name some groups, or leave it out")
    if not Toolbox().narrowed(viewer, groups, write):
        raise BadCallError(f'this token could call nothing in "{groups}"; `lore tools` shows whose they are')


def _whose(token: Token) -> str:
    """Returns a token's viewer, with any place as it was numbered when the token was made."""
    return PIN.sub("", str(token.viewer))


def _listed(token: Token) -> Json:
    return token._asdict() | {"viewer": _whose(token)}
