package lottery

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/jmoiron/sqlx"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/lottery/internal/codefile"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

const (
	// codesPerTransaction keeps an import from holding up draws.
	codesPerTransaction = 1000
	repeatsListed       = 20
)

// CodeOptions say where a partner's codes go.
type CodeOptions struct {
	Campaign, Prize string
	// Column is the codes' column, by name or number from 1, where the header does not tell.
	Column string
	// Sheet, by name or number from 1, and Encoding are told from the file if empty.
	Sheet, Encoding string
	ScratchDir      string // where a workbook is kept while it is read; the system's temporary folder if empty
	DryRun          bool
}

// CodeReport says what an import of codes did, or in a dry run would do.
type CodeReport struct {
	Imported int64 `json:"imported"`
	// Skipped counts repeats, and Warnings names the first of them.
	Skipped   int64    `json:"skipped"`
	Available int64    `json:"available"` // unused codes of the prize afterwards
	DryRun    bool     `json:"dry_run"`
	Warnings  []string `json:"warnings"`
	// Notices are the Warnings, in the form that the admin pages translate.
	Notices []message.Message `json:"-"`
}

// ImportCodes adds a partner's codes to a published prize. A file with a bad
// row adds none. A code that any prize has had before is skipped, so that it
// can never go to two players, and an interrupted import can simply run again.
func (l *Ledger) ImportCodes(ctx context.Context, file io.Reader, options CodeOptions) (CodeReport, error) {
	if err := l.db.Read(ctx, func(tx *sqldb.Tx) error { return checkTakesCodes(ctx, tx, options) }); err != nil {
		return CodeReport{}, err
	}
	list, err := codefile.Read(ctx, file, options.Column, table.Options{Sheet: options.Sheet, Encoding: options.Encoding, ScratchDir: options.ScratchDir})
	if err != nil {
		return CodeReport{}, err
	}
	report := CodeReport{DryRun: options.DryRun, Warnings: []string{}}
	for _, warning := range list.Warnings {
		report.warn(message.Message{Text: warning})
	}
	for _, repeat := range list.Repeats {
		report.skip(repeat.Entry, fmt.Sprintf("is also on line %d", repeat.FirstLine))
	}
	for some := range slices.Chunk(list.Codes, codesPerTransaction) {
		if err := l.addCodes(ctx, options, some, &report); err != nil {
			return report, fmt.Errorf("stopped after %d codes; run the import again to add the rest: %w", report.Imported, err)
		}
	}
	if more := report.Skipped - repeatsListed; more > 0 {
		report.warn(message.New("codes:more_repeats", "skipped %d more repeats", more))
	}
	return report, nil
}

func (r *CodeReport) warn(m message.Message) {
	r.Warnings, r.Notices = append(r.Warnings, m.Text), append(r.Notices, m)
}

func (r *CodeReport) skip(entry codefile.Entry, reason string) {
	if r.Skipped++; r.Skipped <= repeatsListed {
		r.warn(message.Message{Text: fmt.Sprintf("skipped line %d: %q %s", entry.Line, entry.Code, reason)})
	}
}

func checkTakesCodes(ctx context.Context, tx *sqldb.Tx, options CodeOptions) error {
	terms, err := publishedTerms(ctx, tx, options.Campaign)
	if err != nil {
		return err
	}
	prize, ok := terms.Campaign.Prize(options.Prize)
	switch {
	case !ok:
		return rules.Refuse(rules.NotFound, "campaign %q has no prize %q", options.Campaign, options.Prize)
	case !prize.ImportedCodes:
		return fmt.Errorf("prize %q takes no codes; make it a coupon with `codes: imported`, and apply the campaign first", options.Prize)
	}
	return nil
}

func (l *Ledger) addCodes(ctx context.Context, options CodeOptions, entries []codefile.Entry, report *CodeReport) error {
	key := tables.SupplyKey{Campaign: options.Campaign, Prize: options.Prize}
	var supply tables.Supply
	var owners map[string]tables.SupplyKey
	err := l.db.Write(ctx, func(tx *sqldb.Tx) (err error) {
		supplies := supplySheet()
		supplies.want(key)
		if err := supplies.lock(ctx, tx); err != nil {
			return err
		}
		supply = supplies.get(key)
		if owners, err = codeOwners(ctx, tx, entries); err != nil || options.DryRun {
			return err
		}
		var rows []tables.Code
		for _, entry := range entries {
			if _, known := owners[entry.Code]; !known {
				supply.CodesAdded++
				rows = append(rows, tables.Code{SupplyKey: key, Position: supply.CodesAdded, Code: entry.Code})
			}
		}
		supplies.put(supply)
		if err := supplies.save(ctx, tx); err != nil {
			return err
		}
		return tables.Codes.Insert(ctx, tx, rows...)
	})
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if owner, known := owners[entry.Code]; known {
			report.skip(entry, fmt.Sprintf("is already a code of %s/%s", owner.Campaign, owner.Prize))
		} else {
			report.Imported++
		}
	}
	if report.Available = supply.CodesLeft(); options.DryRun {
		report.Available += report.Imported
	}
	return nil
}

// codeOwners finds the prizes that already have any of the codes, imported or generated.
func codeOwners(ctx context.Context, tx *sqldb.Tx, entries []codefile.Entry) (map[string]tables.SupplyKey, error) {
	codes := make([]string, len(entries))
	for i, entry := range entries {
		codes[i] = entry.Code
	}
	query, args, err := sqlx.In(`SELECT campaign, prize, code FROM codes WHERE code IN (?) UNION ALL
		SELECT campaign, prize, coupons.code FROM coupons JOIN awards ON id = award WHERE coupons.code IN (?)`, codes, codes)
	if err != nil {
		return nil, err
	}
	owners := map[string]tables.SupplyKey{}
	return owners, sqldb.Each(ctx, tx, func(row tables.Code) error {
		owners[row.Code] = row.SupplyKey
		return nil
	}, query, args...)
}
