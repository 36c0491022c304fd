# The whole test suite on a throwaway SQL Server. Running it accepts Microsoft's licence terms for
# the Developer edition and for the ODBC driver.
#
#   docker compose run --build --rm tests
#   docker compose down
#
# MSSQL_VERSION=2022 chooses another version.
services:
  sqlserver:
    image: mcr.microsoft.com/mssql/server:${MSSQL_VERSION:-2019}-latest
    platform: linux/amd64
    environment:
      ACCEPT_EULA: "Y"
      MSSQL_SA_PASSWORD: Only-for-tests-1
    ports:
      - 127.0.0.1:${MSSQL_PORT:-14330}:1433
    healthcheck:
      test:
        - CMD-SHELL
        - /opt/mssql-tools18/bin/sqlcmd -C -b -S localhost -U sa -P "$$MSSQL_SA_PASSWORD" -Q "SELECT 1"
      interval: 5s
      start_period: 30s
      retries: 30

  tests:
    build:
      context: .
      dockerfile_inline: |
        FROM python:3.12-bookworm
        RUN curl -fsSLO https://packages.microsoft.com/config/debian/12/packages-microsoft-prod.deb \
            && dpkg -i packages-microsoft-prod.deb \
            && apt-get update \
            && ACCEPT_EULA=Y apt-get install -y --no-install-recommends msodbcsql18 \
            && useradd --create-home tester
        USER tester
        COPY --chown=tester . /home/tester/duesbook
        WORKDIR /home/tester/duesbook
        RUN python -m venv ../venv && ../venv/bin/pip install -q -e ".[test]"
        ENTRYPOINT ["/home/tester/venv/bin/pytest"]
    environment:
      DUESBOOK_TEST_DB: mssql+pyodbc://sa:Only-for-tests-1@sqlserver/master?TrustServerCertificate=yes
    depends_on:
      sqlserver:
        condition: service_healthy
