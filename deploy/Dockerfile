# UNTESTED: this image has never been built or run.
# From the repository's root: docker build -f deploy/Dockerfile -t tockwork .

FROM maven:3.10-eclipse-temurin-25 AS build
WORKDIR /src
COPY . .
RUN mvn -B -q -Dquick -Dmaven.test.skip -pl tockwork-server -am package

FROM eclipse-temurin:25-jre
# Java does not reap the orphans that commands leave, so it must not be process 1.
RUN apt-get update && apt-get install -y --no-install-recommends tini && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --home-dir /data --create-home tockwork
COPY --from=build /src/tockwork-server/target/tockwork-server.jar /opt/tockwork-server.jar
USER 10001
WORKDIR /data
VOLUME /data
ENV LC_ALL=C.UTF-8
EXPOSE 8080
ENTRYPOINT ["tini", "--", "java", "-XX:MaxRAMPercentage=50", "-jar", "/opt/tockwork-server.jar"]
CMD ["serve", "--bind", "0.0.0.0"]
