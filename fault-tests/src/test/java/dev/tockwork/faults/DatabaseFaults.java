package dev.tockwork.faults;

import dev.tockwork.checker.Fault;
import dev.tockwork.faults.NodeMain.Slot;
import dev.tockwork.testing.Postgres;
import dev.tockwork.testing.Server;

/** Faults that take the database from every node. */
final class DatabaseFaults {
    /** Longer than the shortest lease. */
    static final int LONG_MILLIS = 6000;

    private interface Action {
        void run() throws Exception;
    }

    private DatabaseFaults() {}

    static void crash(Cluster cluster, Slot slot, int millis) throws Exception {
        Server server = cluster.database.server();
        outage(cluster, slot, Fault.Type.DATABASE_CRASH, server::crash, millis, server::restart);
    }

    static void crashPooler(Cluster cluster, Slot slot) throws Exception {
        Server pooler = cluster.database.pooler;
        outage(cluster, slot, Fault.Type.POOLER_CRASH, pooler::crash, 1000, pooler::restart);
    }

    static void failOver(Cluster cluster, Slot slot) throws Exception {
        Database database = cluster.database;
        Postgres standby = database.postgres().newSynchronousStandby();
        Server primary = database.server();
        outage(cluster, slot, Fault.Type.FAILOVER, primary::crash, 1000, () -> {
            standby.promote();
            database.moveTo(standby);
        });
        // That takes a while, which is no part of the outage.
        database.retire(primary);
    }

    static void turnReadOnly(Cluster cluster, Slot slot) throws Exception {
        Database database = cluster.database;
        outage(cluster, slot, Fault.Type.READ_ONLY, database::turnReadOnly, LONG_MILLIS, database::turnWritable);
    }

    private static void outage(Cluster cluster, Slot slot, Fault.Type type, Action start, int millis, Action end)
            throws Exception {
        cluster.awaitReady(); // A node that has no database as it starts gives up, by design.
        Hostages hostages = Hostages.take(cluster, slot);
        long from = Clock.now();
        start.run();
        Thread.sleep(millis + cluster.random.nextInt(500));
        end.run();
        cluster.note(type, null, from);
        hostages.release();
    }
}
