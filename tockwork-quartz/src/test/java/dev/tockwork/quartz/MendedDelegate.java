package dev.tockwork.quartz;

import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.quartz.impl.jdbcjobstore.PostgreSQLDelegate;

/** Quartz 2.5.2 looks for a custom trigger in the wrong result set, and so can read none. This fetches it. */
public final class MendedDelegate extends PostgreSQLDelegate {
    @Override
    protected Object getObjectFromBlob(ResultSet row, String column)
            throws ClassNotFoundException, IOException, SQLException {
        if (!column.equals(COL_BLOB) || row.getMetaData().getColumnCount() <= 4) {
            return super.getObjectFromBlob(row, column);
        }
        try (PreparedStatement select = row.getStatement().getConnection().prepareStatement(rtp(SELECT_BLOB_TRIGGER))) {
            select.setString(1, row.getString(COL_TRIGGER_NAME));
            select.setString(2, row.getString(COL_TRIGGER_GROUP));
            try (ResultSet blob = select.executeQuery()) {
                return blob.next() ? super.getObjectFromBlob(blob, column) : null;
            }
        }
    }
}
