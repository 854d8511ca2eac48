FROM python:3.12-slim AS build
RUN pip install --no-cache-dir uv==0.13.15
ENV UV_PROJECT_ENVIRONMENT=/opt/lore UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /build
# The dependencies come first, so that a change to the source does not install them again.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-default-groups --all-extras --no-install-project
COPY README.md LICENSE ./
COPY src src
RUN uv sync --frozen --no-default-groups --all-extras --no-editable

FROM python:3.12-slim
COPY --from=build /opt/lore /opt/lore
# It may be run as whoever owns the world's folder, so any user can write to its home.
RUN useradd --uid 1000 --home-dir /home/lore --no-create-home lore \
    && install -d -m 1777 /home/lore \
    && install -d -o lore /world
ENV PATH=/opt/lore/bin:$PATH HOME=/home/lore LORE_WORLD=/world
USER 1000
WORKDIR /world
EXPOSE 8765
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8765/healthz')"]
ENTRYPOINT ["lore"]
CMD ["serve", "--host", "0.0.0.0"]
