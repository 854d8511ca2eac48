#!/bin/sh
# Serves a small real model, named `local`, for tests/agent/test_real_model.py: serve.sh FOLDER [PORT]
# The first run needs micromamba, and puts about 9 GB in FOLDER.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "${1:?name a folder to keep the model in}"
cd "$1"
export OLLAMA_HOST="127.0.0.1:${2:-8080}" OLLAMA_MODELS="$PWD/models" OLLAMA_NO_CLOUD=1 HF_HUB_DISABLE_TELEMETRY=1

# Ollama's build uses AVX2 where there is any. conda-forge's llama.cpp stops at SSE3.
[ -x server/bin/ollama ] ||
    micromamba create --yes --quiet --prefix "$PWD/server" --channel conda-forge 'ollama=*=cpu*'
[ -f weights/model.safetensors ] ||
    "$here/../../../.venv/bin/hf" download HuggingFaceTB/SmolLM2-1.7B-Instruct --local-dir weights \
        config.json model.safetensors tokenizer.json tokenizer_config.json special_tokens_map.json

server/bin/ollama serve &
server=$!
trap 'kill $server' EXIT INT TERM
until server/bin/ollama list >/dev/null 2>&1; do sleep 1; done
cp "$here/Modelfile" .
server/bin/ollama show local >/dev/null 2>&1 || server/bin/ollama create local --quantize q8_0
echo "Ready at http://$OLLAMA_HOST/v1"
wait $server
