package dev.tockwork.server.cli;

import picocli.CommandLine.Command;

@Command(
        name = "import",
        description = "Bring in the jobs of cron, Quartz or db-scheduler.",
        subcommands = {ImportCrontab.class, ImportQuartz.class, ImportDbScheduler.class})
final class ImportCommand {}
