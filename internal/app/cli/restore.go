package cli

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/lottery"
)

type restoreCommand struct {
	File string `arg:"" help:"A backup, or - for standard input."`
}

func (*restoreCommand) Help() string {
	return "Stop all servers first. A backup of either kind of database restores into both. Afterwards every campaign is paused, and payouts are held.\n\n" +
		examples("restore nightly.backup --data ./restored", "restore nightly.backup --db mysql://redrain@db:3306/redrain2")
}

func (c *restoreCommand) Run(e *env) error {
	in, err := e.input(c.File)
	if err != nil {
		return err
	}
	defer in.Close()
	var restored node.Restored
	err = withSeekable(in, func(file io.ReaderAt, size int64) (err error) {
		restored, err = node.Restore(e.ctx, e.settings(), owner(), file, size)
		return err
	})
	if err != nil {
		return err
	}
	return e.print(restored, func(t *text) {
		t.line("Restored %s, as of %s.", count(restored.Rows, "row"), restored.TakenAt.Format(time.RFC3339))
		e.describeStandstill(t, restored.Standstill)
	})
}

// withSeekable copies a pipe to a temporary file, since a backup is checked before any of it is loaded.
func withSeekable(in io.Reader, use func(file io.ReaderAt, size int64) error) error {
	if file, ok := in.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return use(file, info.Size())
		}
	}
	copied, err := os.CreateTemp("", "redrain-restore-*")
	if err != nil {
		return err
	}
	size, err := io.Copy(copied, in)
	if err == nil {
		err = use(copied, size)
	}
	return errors.Join(err, copied.Close(), os.Remove(copied.Name()))
}

type afterRestoreCommand struct {
	CopiedAt time.Time `required:"" placeholder:"TIME" help:"When the copy was taken, or a little earlier, in RFC 3339."`
}

func (*afterRestoreCommand) Help() string {
	return "Run it before any server starts on a database that came back from a dump, a snapshot or a replica that was behind. " +
		"It does what restore does after loading a backup.\n\n" + examples("after-restore --db mysql://redrain@db:3306/redrain --copied-at 2026-02-03T04:00:00+08:00")
}

func (c *afterRestoreCommand) Run(e *env) error {
	if c.CopiedAt.After(e.settings().Now()) {
		return errors.New("--copied-at lies in the future; give the time at which the copy was taken")
	}
	return ask(e, owner(), (*admin.Desk).AfterRestore, admin.Restoration(*c), e.describeStandstill)
}

// describeStandstill names the store in each command, since the old one would answer them without an error.
func (e *env) describeStandstill(t *text, s lottery.Standstill) {
	store := e.storeFlag()
	t.line("Every campaign is paused, and payouts are held. What was won, paid or redeemed since the backup is not in the ledger.")
	if s.InDoubt > 0 {
		t.line("A server will ask WeChat Pay about %s; `redrain payouts status` shows how many are left.", count(s.InDoubt, "order"))
	}
	t.line("Once you have accounted for that interval, as docs/on-call/restoring.md describes:")
	t.line("  redrain verify%s", store)
	for _, campaign := range s.Paused {
		if slices.Contains(s.PausedBefore, campaign) {
			t.line("  # %s was paused already; the audit log says by whom", campaign)
		} else {
			t.line("  redrain resume %s%s", campaign, store)
		}
	}
	if s.HeldBefore {
		t.line("  # payouts were held already; `redrain payouts status` says why")
	} else {
		t.line("  redrain payouts release%s", store)
	}
}

// storeFlag leaves out the database's address, which may hold a password.
func (e *env) storeFlag() string {
	switch {
	case e.DB != "":
		return " --db THE_SAME_URL"
	case e.Data == "":
		return ""
	}
	return " --data '" + strings.ReplaceAll(e.Data, "'", `'\''`) + "'"
}
