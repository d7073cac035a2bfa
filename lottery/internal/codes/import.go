// Package codes reads a partner's list of coupon codes, and adds them to a prize.
package codes

import (
	"context"
	"io"
	"slices"

	"github.com/jmoiron/sqlx"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

const (
	// codesPerTransaction keeps an import from holding up draws.
	codesPerTransaction = 1000
	repeatsListed       = 20
)

// Service imports codes. Its methods are part of lottery.Ledger.
type Service struct {
	db *sqldb.DB
}

// NewService returns the service of a ledger.
func NewService(db *sqldb.DB) Service {
	return Service{db}
}

// Options say where a partner's codes go.
type Options struct {
	Campaign, Prize string
	// Column is the codes' column, by name or number from 1, where the header does not tell.
	Column string
	// Sheet, by name or number from 1, and Encoding are detected if empty.
	Sheet, Encoding string
	ScratchDir      string // where a workbook is kept while it is read; the system's temporary folder if empty
	DryRun          bool
}

// Report says what an import of codes did, or in a dry run would do.
type Report struct {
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
func (s *Service) ImportCodes(ctx context.Context, file io.Reader, options Options) (Report, error) {
	if err := s.db.Read(ctx, func(tx *sqldb.Tx) error { return checkTakesCodes(ctx, tx, options) }); err != nil {
		return Report{}, err
	}
	list, err := Read(ctx, file, options.Column, table.Options{Sheet: options.Sheet, Encoding: options.Encoding, ScratchDir: options.ScratchDir})
	if err != nil {
		return Report{}, err
	}
	report := Report{DryRun: options.DryRun, Warnings: []string{}}
	for _, warning := range list.Warnings {
		report.warn(warning)
	}
	for _, repeat := range list.Repeats {
		report.skip(repeat.Entry, "codes:repeat", "is also on line %d", repeat.FirstLine)
	}
	if err := s.warnOfTwins(ctx, list.Codes, &report); err != nil {
		return Report{}, err
	}
	for some := range slices.Chunk(list.Codes, codesPerTransaction) {
		if err := s.addCodes(ctx, options, some, &report); err != nil {
			return report, message.Errorf("codes:stopped", "stopped after %d codes; run the import again to add the rest: %w", report.Imported, err)
		}
	}
	if more := report.Skipped - repeatsListed; more > 0 {
		report.warn(message.New("codes:more_repeats", "skipped %d more repeats", more))
	}
	return report, nil
}

func (r *Report) warn(m message.Message) {
	r.Warnings, r.Notices = append(r.Warnings, m.Text), append(r.Notices, m)
}

func (r *Report) skip(entry Entry, code message.Code, reason string, args ...any) {
	if r.Skipped++; r.Skipped <= repeatsListed {
		r.warn(message.New("codes:skipped", "skipped line %d: %q %s", entry.Line, entry.Code, message.New(code, reason, args...)))
	}
}

// namePrize returns a campaign and its prize as values of a message: their ids for commands, and their names for pages.
func (s *Service) namePrize(ctx context.Context, key tables.PrizeKey) [2]message.Message {
	var campaignName, prizeName string
	_ = s.db.Read(ctx, func(tx *sqldb.Tx) error { // without names the ids serve
		revision, err := tables.CurrentRevision(ctx, tx, key.Campaign)
		if err != nil {
			return err
		}
		campaignName = revision.Campaign.Name
		if prize, ok := revision.Campaign.Prize(key.Prize); ok {
			prizeName = prize.Name
		}
		return nil
	})
	campaign, prize := message.Named(key.Campaign, campaignName), message.Named(key.Prize, prizeName)
	campaign.Text, prize.Text = key.Campaign, key.Prize // without quotes
	return [2]message.Message{campaign, prize}
}

func checkTakesCodes(ctx context.Context, tx *sqldb.Tx, options Options) error {
	revision, err := tables.CurrentRevision(ctx, tx, options.Campaign)
	if err != nil {
		return err
	}
	prize, ok := revision.Campaign.Prize(options.Prize)
	switch {
	case !ok:
		return rules.Refuse(rules.NotFound, "campaign %q has no prize %q", options.Campaign, options.Prize)
	case !prize.ImportedCodes:
		return message.New("codes:takes_none", "prize %q takes no codes; make it a coupon with `codes: imported`, and apply the campaign first", options.Prize)
	}
	return nil
}

func (s *Service) addCodes(ctx context.Context, options Options, entries []Entry, report *Report) error {
	var counter tables.PrizeCounter
	var owners map[string]tables.PrizeKey
	err := s.db.ForShortWrites().Write(ctx, func(tx *sqldb.Tx) (err error) {
		var rows []tables.Code
		key := tables.PrizeKey{Campaign: options.Campaign, Prize: options.Prize}
		counter, err = tables.Update(ctx, tx, tables.PrizeCounters, tables.PrizeCounter{PrizeKey: key}, func(counter *tables.PrizeCounter) (err error) {
			owners, err = codeOwners(ctx, tx, entries)
			for _, entry := range entries {
				if _, known := owners[entry.Code]; !known && !options.DryRun {
					counter.CodesAdded++
					rows = append(rows, tables.Code{PrizeKey: key, Position: counter.CodesAdded, Code: entry.Code})
				}
			}
			return err
		})
		if err != nil {
			return err
		}
		return tables.Codes.Insert(ctx, tx, rows...)
	})
	if err != nil {
		return err
	}
	names := map[tables.PrizeKey][2]message.Message{}
	for _, entry := range entries {
		if owner, known := owners[entry.Code]; known {
			if _, named := names[owner]; !named && report.Skipped < repeatsListed {
				names[owner] = s.namePrize(ctx, owner)
			}
			report.skip(entry, "codes:known", "is already a code of %s/%s", names[owner][0], names[owner][1])
		} else {
			report.Imported++
		}
	}
	if report.Available = counter.CodesLeft(); options.DryRun {
		report.Available += report.Imported
	}
	return nil
}

// codeOwners finds the prizes that already have any of the codes, imported or generated.
func codeOwners(ctx context.Context, tx *sqldb.Tx, entries []Entry) (map[string]tables.PrizeKey, error) {
	codes := make([]string, len(entries))
	for i, entry := range entries {
		codes[i] = entry.Code
	}
	query, args, err := sqlx.In(`SELECT campaign, prize, code FROM codes WHERE code IN (?) UNION ALL
		SELECT campaign, prize, coupons.code FROM coupons JOIN awards ON id = award WHERE coupons.code IN (?)`, codes, codes)
	if err != nil {
		return nil, err
	}
	owners := map[string]tables.PrizeKey{}
	return owners, tables.Each(ctx, tx, func(row tables.Code) { owners[row.Code] = row.PrizeKey },
		query, args...)
}
