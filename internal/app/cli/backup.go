package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/backup"
	"github.com/redrain/redrain/lottery"
)

type backupCommand struct {
	File string `arg:"" help:"The file to write, or - for standard output."`
}

func (*backupCommand) Help() string {
	return "The file holds secrets, coupon codes and players' ids, and is not encrypted.\n\n" +
		examples("backup nightly.backup", "backup - | gpg --encrypt -r ops > nightly.backup.gpg")
}

func (c *backupCommand) Run(e *env) error {
	if err := e.requireData(); err != nil {
		return err
	}
	var summary backup.Summary
	write := func(out io.Writer) (err error) {
		summary, err = node.Backup(e.ctx, e.settings(), out)
		return err
	}
	if c.File == "-" {
		if isTerminal(e.stdout) {
			return errors.New("a backup cannot be shown on a terminal; name a file")
		}
		e.printed = true // nothing may follow the backup, not even an error in JSON
		return write(e.stdout)
	}
	if err := checkReplaceable(c.File); err != nil {
		return err
	}
	if err := writeAtomically(c.File, write); err != nil {
		return err
	}
	return e.print(summary, func(t *text) {
		t.line("Wrote %s to %s, as of %s.", count(summary.Rows, "row"), c.File, moment(summary.TakenAt))
	})
}

// checkReplaceable lets a backup replace only another backup, never a database whose name
// was typed by mistake. It makes the old file private, since the new one inherits its mode.
func checkReplaceable(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular() || info.Size() > 0 && !isBackup(path):
		return fmt.Errorf("%s is there already, and is no backup; give another name", path)
	}
	return os.Chmod(path, 0o600)
}

func isBackup(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // it was only read
	return backup.Recognize(file)
}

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
		restored, err = node.Restore(e.ctx, e.settings(), e.actor, file, size)
		return err
	})
	if err != nil {
		return err
	}
	return e.print(restored, func(t *text) {
		t.line("Restored %s, as of %s.", count(restored.Rows, "row"), moment(restored.TakenAt))
		e.describeStandstill(t, restored.Standstill)
	})
}

// withSeekable copies a pipe to a temporary file, since a backup is checked before any of it is loaded.
func withSeekable(in io.Reader, use func(file io.ReaderAt, size int64) error) error {
	if size := fileSize(in); size >= 0 {
		return use(in.(*os.File), size)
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

// runningWithin is several of a server's reports.
const runningWithin = 10 * time.Second

type afterRestoreCommand struct {
	CopiedAt time.Time `required:"" placeholder:"TIME" help:"When the copy was taken, or a little earlier, in RFC 3339."`
}

func (*afterRestoreCommand) Help() string {
	return "Run it before any server starts on a database that came back from a dump, a snapshot or a replica that was behind. " +
		"It does what restore does after loading a backup.\n\n" + examples("after-restore --db mysql://redrain@db:3306/redrain --copied-at 2026-02-03T04:00:00+08:00")
}

func (c *afterRestoreCommand) Run(e *env) error {
	if c.CopiedAt.After(e.now()) {
		return errors.New("--copied-at lies in the future; give the time at which the copy was taken")
	}
	if err := ask(e, (*admin.Desk).AfterRestore, admin.Restoration(*c), e.describeStandstill); err != nil {
		return err
	}
	// A running server is no reason to refuse: this command is what stops its draws and payouts.
	members, _ := e.stores.Ledger.Members(e.ctx) // the work is done, with or without the warning
	for _, member := range members {
		if e.now().Sub(member.SeenAt) < runningWithin {
			e.warn("the server " + member.Name + " is running. It obeys the pause and the hold, but until now it could draw and pay from the old state")
		}
	}
	return nil
}

// describeStandstill names the store in each command, which would otherwise succeed on the old store.
func (e *env) describeStandstill(t *text, s lottery.Standstill) {
	store := e.dataFlag()
	t.line("Every campaign is paused, and payouts are held. What was won, paid or redeemed since the backup is not in the ledger.")
	if s.InDoubt > 0 {
		t.line("A server will ask WeChat Pay about %s; `redrain payouts status%s` shows how many are left.", count(s.InDoubt, "order"), store)
	}
	if len(s.WithPosters) > 0 {
		t.line("The posters of %s still work. A code that was renewed since the backup is the old one again: renew it, and print its poster anew.", strings.Join(s.WithPosters, ", "))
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
		t.line("  # payouts were held already; `redrain payouts status%s` says why", store)
	} else {
		t.line("  redrain payouts release%s", store)
	}
}

// dataFlag leaves out the database's address, which may hold a password.
func (e *env) dataFlag() string {
	switch {
	case e.DB != "":
		return " --db THE_SAME_URL"
	case e.Data == "":
		return ""
	}
	return " --data '" + strings.ReplaceAll(e.Data, "'", `'\''`) + "'"
}
