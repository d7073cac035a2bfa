package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/mattn/go-isatty"

	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/backup"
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
		if screen, ok := e.stdout.(*os.File); ok && isatty.IsTerminal(screen.Fd()) {
			return errors.New("a backup cannot be shown on a terminal; name a file")
		}
		e.printed = true // not even an error in JSON may follow it
		return write(e.stdout)
	}
	if err := makeWay(c.File); err != nil {
		return err
	}
	if err := writeWhole(c.File, write); err != nil {
		return err
	}
	return e.print(summary, func(t *text) {
		t.line("Wrote %s to %s, as of %s.", count(summary.Rows, "row"), c.File, summary.TakenAt.Format(time.RFC3339))
	})
}

// makeWay lets a backup replace only another, and never the database whose
// name was typed by mistake. The new file takes the mode that it leaves on the old.
func makeWay(path string) error {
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
