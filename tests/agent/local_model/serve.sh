#!/bin/sh
# Serves a small real model on loopback, for tests/agent/test_real_model.py: serve.sh FOLDER [PORT]
# The first run needs micromamba, and puts about 8 GB in FOLDER. With PORT as `none`, it stops there.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
folder=${1:?name a folder to keep the model in}
port=${2:-8080}
bin="$folder/env/bin"
export HF_HUB_DISABLE_TELEMETRY=1

if [ ! -f "$folder/model.gguf" ]; then
    micromamba create --yes --quiet --prefix "$folder/env" --channel conda-forge \
        'llama.cpp=8646=cpu*' python=3.12 pytorch-cpu pip transformers sentencepiece
    "$bin/python" -m pip install --quiet --upgrade gguf  # conda-forge's is older than the converter.
    "$bin/hf" download HuggingFaceTB/SmolLM2-1.7B-Instruct --local-dir "$folder/weights" \
        config.json model.safetensors tokenizer.json tokenizer_config.json special_tokens_map.json
    "$bin/python" "$bin/convert_hf_to_gguf.py" "$folder/weights" --outtype q8_0 --outfile "$folder/part.gguf"
    mv "$folder/part.gguf" "$folder/model.gguf"
fi
[ "$port" != none ] || exit 0

# The model's own chat template leaves out the tools.
exec "$bin/llama-server" --model "$folder/model.gguf" --host 127.0.0.1 --port "$port" \
    --jinja --chat-template-file "$here/chat.jinja" --ctx-size 8192 --parallel 1 --temp 0 --predict 400
