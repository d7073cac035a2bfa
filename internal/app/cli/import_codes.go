package cli

import (
	"io"

	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/lottery"
)

type importCodesCommand struct {
	importFlags
	Campaign string `required:"" placeholder:"ID" help:"A published campaign."`
	Prize    string `required:"" placeholder:"ID" help:"Its coupon with imported codes."`
	Column   string `placeholder:"C" help:"The codes' column by name, or by number from 1, where the header does not tell."`
	Sheet    string `placeholder:"NAME" help:"A workbook's sheet by name, or by number from 1, where several would fit."`
	Encoding string `placeholder:"NAME" help:"The file's encoding, such as big5, where its content does not tell."`
}

func (c *importCodesCommand) Run(e *env) error {
	options := lottery.CodeOptions{Campaign: c.Campaign, Prize: c.Prize, Column: c.Column, Sheet: c.Sheet, Encoding: c.Encoding, DryRun: c.DryRun}
	if e.DB == "" { // the system's temporary folder is often held in memory
		options.ScratchDir = e.settings().DataDir
	}
	return c.read(e, func(stores *node.Stores, file io.Reader) error {
		report, err := stores.Desk.ImportCodes(e.ctx, owner(), file, options)
		if err != nil {
			return err
		}
		e.warn(report.Warnings)
		return e.print(report, func(t *text) {
			t.line("%s %s, leaving out %s; %s/%s has %s to give.", c.verb(), count(report.Imported, "code"),
				count(report.Skipped, "repeat"), c.Campaign, c.Prize, count(report.Available, "code"))
		})
	})
}
