// Compare measures the real `redrain serve` against Redis, MariaDB and bare
// net/http, all on loopback with the same data and queries, and prints the
// table of docs/performance.md. It reads CPU time from /proc, so it needs Linux.
//
//	go run ./internal/dev/compare --only nearby,district
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

// contest measures one or more rows of the table.
type contest struct {
	name string
	run  func(*lab) ([]row, error)
}

var contests = []contest{
	{"nearby", nearbyContest},
	{"sets", setsContest},
	{"draws", drawsContest},
	{"counters", countersContest},
	{"lookup", lookupContest},
	{"import", importContest},
	{"changes", changesContest},
	{"district", districtContest},
	{"overload", overloadContest},
}

type options struct {
	Only     []string      `placeholder:"NAME" help:"Run only these of: ${contests}."`
	Rounds   int           `default:"3" help:"How often each figure is measured; the median counts."`
	Duration time.Duration `default:"3s" help:"How long each side runs in a round, in turns of half a second."`
	Shrink   int           `default:"1" help:"Divide the numbers of points by this, for a quick trial whose figures mean little."`
	Huge     bool          `help:"Let import go up to 100 million points, which needs 30 GB of disk."`
	Dir      string        `type:"existingdir" help:"Where to put the data; the temporary folder by default."`
	Profiles string        `type:"existingdir" help:"Keep CPU profiles of redrain here, from runs of their own."`
	Constant int           `hidden:"" help:"Be the server that answers everything with this many bytes."`
	Listen   string        `hidden:""`
}

// Validate is called by kong.
func (o *options) Validate() error {
	for _, name := range o.Only {
		if !slices.Contains(contestNames(), name) {
			return fmt.Errorf("--only: there is no %q; choose among %s", name, strings.Join(contestNames(), ", "))
		}
	}
	if o.Rounds < 1 || o.Shrink < 1 || o.Duration <= 0 {
		return errors.New("--rounds, --duration and --shrink must be above 0")
	}
	return nil
}

func contestNames() (names []string) {
	for _, c := range contests {
		names = append(names, c.name)
	}
	return names
}

func main() {
	var o options
	kong.Parse(&o, kong.Name("compare"), kong.Vars{"contests": strings.Join(contestNames(), ", ")})
	if o.Constant > 0 {
		log.Fatal(serveConstant(o.Listen, o.Constant))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	rows, err := compare(ctx, o)
	stop()
	printTable(os.Stdout, rows)
	if err != nil {
		log.Fatal(err)
	}
}

// compare returns the rows that it has, even when a later contest fails.
func compare(ctx context.Context, o options) (rows []row, err error) {
	l, err := openLab(ctx, o)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, l.close()) }()
	for _, c := range contests {
		if len(o.Only) > 0 && !slices.Contains(o.Only, c.name) {
			continue
		}
		log.Printf("== %s", c.name)
		measured, err := c.run(l)
		rows = append(rows, measured...)
		if err := errors.Join(err, l.clear()); err != nil {
			return rows, fmt.Errorf("%s: %w", c.name, err)
		}
	}
	return rows, nil
}
