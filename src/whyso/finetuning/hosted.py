"""Fine-tuning at an endpoint that speaks OpenAI's API."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from whyso.model.errors import InvalidInputError, SetupError, UnavailableError
from whyso.model.settings import Settings
from whyso.model.training import Chat, Example, TunedModel, as_json_lines

if TYPE_CHECKING:
    from whyso.llm.endpoint import Endpoint

_LONGEST_CAUSE = 300
_ANSWER_TOKENS = 400


class Hosted:
    def __init__(self, settings: Settings) -> None:
        if not settings.training_base_url:
            raise SetupError("No endpoint for training is set.", "Set training_base_url, or train here with --local.")
        self.url = settings.training_base_url
        self._settings = settings

    def upload(self, examples: list[Example]) -> str:
        with self._endpoint() as endpoint:
            return endpoint.files.create(file=("whyso.jsonl", as_json_lines(examples).encode()), purpose="fine-tune").id

    def begin(self, base: str, file: str) -> str:
        with self._endpoint() as endpoint:
            return endpoint.fine_tuning.jobs.create(model=base, training_file=file, suffix="whyso").id

    def followed(self, model: TunedModel) -> TunedModel:
        """As its job now stands."""
        with self._endpoint() as endpoint:
            job = endpoint.fine_tuning.jobs.retrieve(model.job or "")
        if job.status == "succeeded" and job.fine_tuned_model:
            return model.model_copy(update={"state": "ready", "name": job.fine_tuned_model})
        if job.status in ("failed", "cancelled"):
            cause = (job.error and job.error.message) or f"The job was {job.status}."
            return model.model_copy(update={"state": "failed", "error": cause[:_LONGEST_CAUSE]})
        return model

    def cancel(self, job: str) -> None:
        import openai

        with self._endpoint() as endpoint, suppress(openai.BadRequestError):  # it has ended already
            endpoint.fine_tuning.jobs.cancel(job)

    def delete(self, file: str) -> None:
        import openai

        with self._endpoint() as endpoint, suppress(openai.NotFoundError):  # it is gone already
            endpoint.files.delete(file)

    def answers(self, name: str, prompts: list[Chat]) -> Iterator[str]:
        with self._endpoint() as endpoint:
            for prompt in prompts:
                reply = endpoint.chat.completions.create(
                    model=name,
                    messages=[{"role": "user", "content": each["content"]} for each in prompt],
                    temperature=0,
                    max_tokens=_ANSWER_TOKENS,
                )
                yield reply.choices[0].message.content or ""

    @contextmanager
    def _endpoint(self) -> Iterator["Endpoint"]:
        import openai

        from whyso.llm.endpoint import Endpoint

        try:
            with Endpoint(self.url, self._settings.training_api_key, self._settings.llm_timeout_seconds) as endpoint:
                yield endpoint
        except openai.APIStatusError as error:
            answered = f"{self.url} answered HTTP {error.status_code}"
            if error.status_code in (401, 403):
                raise SetupError(f"{answered}.", "Check training_api_key.") from error
            said = error.body.get("message") if isinstance(error.body, dict) else None
            cause = f"{answered}: {str(said)[:_LONGEST_CAUSE]}" if said else f"{answered}."
            raise (InvalidInputError if error.status_code in (400, 404, 422) else UnavailableError)(cause) from error
        except (openai.OpenAIError, AttributeError, IndexError, TypeError) as error:
            raise UnavailableError(f"{self.url} could not be used ({type(error).__name__}).") from error
