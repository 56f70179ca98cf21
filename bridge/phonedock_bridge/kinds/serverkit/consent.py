"""Questions to the person on behalf of one client."""

from phonedock_bridge.api.views import Advice, Choice, QuestionKind
from phonedock_bridge.hub.attendant import Attendant


def names_of(user: Attendant) -> dict[str, str]:
    return {"app": user.name, "phone": user.phone_name}


def phone_id_of(user: Attendant) -> str | None:
    return user.phone.saved.id if user.phone else None


async def agrees(user: Attendant, kind: QuestionKind, text: Advice, seconds: float) -> bool:
    answer = await user.hub.questions.ask(kind, text, phone_id=phone_id_of(user), seconds=seconds)
    return answer is not None and answer.choice is Choice.ALLOW
