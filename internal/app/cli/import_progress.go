package cli

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/redrain/redrain/poi"
)

// progressBar shows an import's reading, and then its merging. It is nil, and
// shows nothing, unless there is a terminal. A bar that cannot be drawn is no
// reason to end an import, so its errors are dropped.
type progressBar struct {
	terminal io.Writer
	bar      *progressbar.ProgressBar
	merging  bool
}

// newProgressBar takes -1 for a size that is unknown.
func newProgressBar(out io.Writer, fileBytes int64) *progressBar {
	if file, ok := out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	p := &progressBar{terminal: out}
	p.start("Reading", fileBytes)
	return p
}

func (p *progressBar) start(title string, total int64) {
	p.bar = progressbar.NewOptions64(max(total, -1), progressbar.OptionSetWriter(p.terminal), progressbar.OptionSetDescription(title),
		progressbar.OptionShowBytes(!p.merging), progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionClearOnFinish())
}

func (p *progressBar) show(progress poi.Progress) {
	if p == nil {
		return
	}
	done := progress.BytesRead
	if progress.RowsMerged > 0 {
		if done = progress.RowsMerged; !p.merging {
			p.clear()
			p.merging = true
			p.start("Merging", progress.RowsRead)
		}
	}
	_ = p.bar.Set64(done)
}

func (p *progressBar) clear() {
	if p != nil {
		_ = p.bar.Clear()
	}
}
