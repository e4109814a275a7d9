"""List prices from the table that genai-prices ships. Its updater is never started."""

from collections import defaultdict
from datetime import UTC, datetime
from operator import itemgetter

from boundrun.audit.measures import Finding, added, all_calls, unlisted_calls
from boundrun.hosts import host_called
from boundrun.hosts.conversation import Call, Conversation

PROVIDERS = {"anthropic": "anthropic", "vertex": "google", "bedrock": "aws", "openai": "openai"}  # ours: the table's
# A price depends on the model, the day and the prompt's size, in tiers that start at multiples of this.
_BAND_TOKENS = 4000
_DAY = 86_400


def money(conversations: list[Conversation], provider: str | None = None) -> Finding:
    """`usd` covers the models that have a price, and is None if none has. Without `provider`, each host's own."""
    if provider is not None and provider not in PROVIDERS:
        raise ValueError(f"unknown provider {provider!r}: choose from {', '.join(PROVIDERS)}")
    section: Finding = {
        "basis": "estimated",
        "available": False,
        "provider": provider,
        "usd": None,
        "unlisted_usd": None,
        "models": [],
        "unknown_models": [],
    }
    try:
        import genai_prices
    except ImportError:
        return section | {"note": "Prices need the cost extra: reinstall boundrun from its clone as '.[cost]'."}

    listed: dict[tuple[str, str], list[Call]] = defaultdict(list)
    unlisted: dict[tuple[str, str], list[Call]] = defaultdict(list)
    for conversation in conversations:
        seller = provider or host_called(conversation.host).module("transcript").PROVIDER
        for groups, found in ((listed, all_calls([conversation])), (unlisted, unlisted_calls([conversation]))):
            for call in found:
                if call.usage.context or call.usage.output:
                    groups[seller, call.model].append(call)

    prices = {key: _price(*key, calls) for key, calls in listed.items()}
    beside = {key: _price(*key, calls) for key, calls in unlisted.items()}
    models = [
        {"model": model, "provider": seller, "calls": len(listed[seller, model]), "usd": round(usd, 6)}
        for (seller, model), usd in prices.items()
        if usd is not None
    ]
    unknown = {model or "(unnamed)" for (_, model), usd in [*prices.items(), *beside.items()] if usd is None}
    return section | {
        "available": True,
        "usd": _sum_known(list(prices.values())),
        "unlisted_usd": _sum_known(list(beside.values())),
        "models": sorted(models, key=itemgetter("usd"), reverse=True),
        "unknown_models": sorted(unknown),
        "unpriced_calls": sum(len(listed[key]) for key, usd in prices.items() if usd is None),
        "note": f"List prices from genai-prices {genai_prices.__version__}. A subscription is billed differently.",
    }


def _sum_known(prices: list[float | None]) -> float | None:
    known = [price for price in prices if price is not None]
    return round(sum(known), 6) if known else None


def _price(provider: str, model: str, calls: list[Call]) -> float | None:
    """Looking up every call is slow, so calls at the same rates are priced as that many of their mean."""
    from genai_prices import Usage, calc_price

    alike = defaultdict(list)
    for call in calls:
        alike[call.time // _DAY, -(-call.usage.context // _BAND_TOKENS)].append(call)
    usd = 0.0
    for group in alike.values():
        total, count = added(group), len(group)
        mean = Usage(
            input_tokens=total.context // count,
            cache_read_tokens=total.cache_read // count,
            cache_write_tokens=total.cache_write // count,
            cache_write_1h_tokens=total.cache_write_1h // count,
            output_tokens=total.output // count,
        )
        when = datetime.fromtimestamp(group[0].time, UTC) if group[0].time else None
        try:
            price = calc_price(mean, model, provider_id=PROVIDERS[provider], genai_request_timestamp=when)
        except LookupError:
            return None
        usd += float(price.total_price) * count
    return usd or None  # the table lists some models without a price
