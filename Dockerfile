FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir -c /source/constraints.txt "/source[cluster,warehouse]" \
    && useradd --create-home tieout \
    && install -d -o tieout /workspace /blobs

USER tieout
ENV TIEOUT_HOME=/workspace DAGSTER_HOME=/workspace/dagster
WORKDIR /workspace
CMD ["tieout", "--help"]
