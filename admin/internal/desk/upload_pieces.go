package desk

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"slices"

	"github.com/klauspost/compress/s2"

	"github.com/redrain/redrain/internal/sqldb"
)

const (
	pieceFindings = "findings"
	pieceBadRows  = "bad_rows"
	// pieceBytes keeps a statement far below MySQL's packet limit.
	pieceBytes = 512 << 10
)

// pieceWriter stores what a turn has found, compressed. It wants a buffer in front.
type pieceWriter func(piece []byte) error

func (w pieceWriter) Write(p []byte) (written int, err error) {
	for piece := range slices.Chunk(p, pieceBytes) {
		if err := w(s2.Encode(nil, piece)); err != nil {
			return written, err
		}
		written += len(piece)
	}
	return written, nil
}

func (d *Desk) writePieces(ctx context.Context, u Upload, name string) pieceWriter {
	seq := 0
	return func(piece []byte) error {
		seq++
		return d.db.Write(ctx, func(tx *sqldb.Tx) error {
			_, err := tx.ExecContext(ctx, "INSERT INTO admin_upload_pieces (upload, turn, name, seq, data) VALUES (?, ?, ?, ?, ?)", u.ID, u.Turn, name, seq, piece)
			return err
		})
	}
}

// copyPieces reads one at a time, so that a slow download holds nothing up.
// Those of earlier turns are kept, so that a correction cannot cut one short.
func (d *Desk) copyPieces(ctx context.Context, out io.Writer, u Upload, name string) error {
	for seq := 1; ; seq++ {
		var piece []byte
		err := d.db.GetContext(ctx, &piece, "SELECT data FROM admin_upload_pieces WHERE upload = ? AND turn = ? AND name = ? AND seq = ?", u.ID, u.Turn, name, seq)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		}
		if err == nil {
			piece, err = s2.Decode(nil, piece)
		}
		if err == nil {
			_, err = out.Write(piece)
		}
		if err != nil {
			return err
		}
	}
}
