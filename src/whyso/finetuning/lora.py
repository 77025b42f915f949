"""A program that trains a LoRA and merges it into its base, or has a model answer. It reads and writes JSON."""

import json
import random
import sys
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, AutoTokenizer

_EPOCHS, _RATE, _RANK = 3, 5e-4, 8
_LONGEST, _ANSWER_TOKENS = 1024, 200
_IGNORED = -100


def train(model: Any, tokenizer: Any, chats: list[Any], folder: str) -> None:
    adapter = LoraConfig(r=_RANK, lora_alpha=2 * _RANK, target_modules="all-linear", task_type="CAUSAL_LM")
    model = get_peft_model(model, adapter).train()
    optimiser = torch.optim.AdamW([each for each in model.parameters() if each.requires_grad], lr=_RATE)
    steps = [chat for epoch in range(_EPOCHS) for chat in random.Random(epoch).sample(chats, len(chats))]
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(steps))
    for done, chat in enumerate(steps, 1):
        tokens, asked = _tokens(model, tokenizer, chat)[:, :_LONGEST], _tokens(model, tokenizer, chat[:-1]).shape[1]
        if asked < tokens.shape[1]:
            labels = tokens.clone()
            labels[:, :asked] = _IGNORED  # only the answer is learned
            model(input_ids=tokens, labels=labels).loss.backward()
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        print(json.dumps([done, len(steps)]), flush=True)
    model.merge_and_unload().save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def answer(model: Any, tokenizer: Any, chats: list[Any]) -> None:
    for chat in chats:
        tokens = _tokens(model, tokenizer, chat)[:, -_LONGEST:]
        made = model.generate(
            tokens, attention_mask=torch.ones_like(tokens), max_new_tokens=_ANSWER_TOKENS, do_sample=False
        )
        print(json.dumps(tokenizer.decode(made[0, tokens.shape[1] :], skip_special_tokens=True)), flush=True)


def _tokens(model: Any, tokenizer: Any, chat: list[Any]) -> Any:
    is_open = chat[-1]["role"] == "user"
    encoded = tokenizer.apply_chat_template(chat, add_generation_prompt=is_open, return_tensors="pt", return_dict=True)
    return encoded["input_ids"].to(model.device)


def main() -> None:
    task = json.load(sys.stdin)
    torch.manual_seed(0)
    try:
        tokenizer = AutoTokenizer.from_pretrained(task["model"])
        model = AutoModelForCausalLM.from_pretrained(task["model"], dtype=torch.float32)
    except (OSError, ValueError) as error:
        sys.exit(str(error).partition("\n")[0])
    if not tokenizer.chat_template:
        sys.exit("It has no chat template. Choose a model that was tuned for instructions.")
    model.to(torch.accelerator.current_accelerator(check_available=True) or "cpu")
    if "folder" in task:
        train(model, tokenizer, task["chats"], task["folder"])
    else:
        answer(model, tokenizer, task["chats"])


if __name__ == "__main__":
    main()
