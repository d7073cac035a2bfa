// Package cli holds the commands. Results go to standard output, as text or as
// one JSON object; progress and warnings go to standard error.
//
// A command is a struct of flags in the file of its topic, listed in [commands].
// Its Help method gives examples. Its Run method takes the [env] and, if it needs
// the stores before anything else, a *node.Stores. Most only call [ask].
package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/redrain/redrain/internal/sqldb"
)

// commands is the whole command line.
type commands struct {
	globals
	Version versionFlag `env:"-" help:"Print the version."`

	Demo   demoCommand  `cmd:"" help:"Serve live campaigns on a made-up island, in English or Chinese."`
	Serve  serveCommand `cmd:"" help:"Serve the client API, the console and the players' page."`
	Import struct {
		Districts importDistrictsCommand `cmd:"" help:"Add or replace district boundaries, by id, from GeoJSON, KML or KMZ."`
		POIs      importPOIsCommand      `cmd:"" name:"pois" help:"Replace a set of POIs, all or nothing, from Excel, CSV, GeoJSON, KML, KMZ or GPX."`
		Codes     importCodesCommand     `cmd:"" help:"Add a partner's coupon codes to a prize."`
		Payments  importPaymentsCommand  `cmd:"" help:"Record which orders were paid and which failed, all or nothing."`
		Picture   importPictureCommand   `cmd:"" help:"Upload a logo or a picture, and print the path to write in a campaign."`
	} `cmd:"" help:"Read places, codes, payments or a picture from a file."`
	Generate struct {
		POIs generatePOIsCommand `cmd:"" name:"pois" help:"Scatter a set of POIs over districts, all or nothing."`
	} `cmd:"" help:"Make places without a file."`
	Delete   deleteCommands  `cmd:"" help:"Delete places that no campaign needs."`
	Apply    applyCommand    `cmd:"" help:"Check a campaign, show what changes and the most it can cost, and publish it."`
	Simulate simulateCommand `cmd:"" help:"Play a campaign with made-up players, and show how fast its prizes go. Writes nothing."`
	Bench    benchCommand    `cmd:"" help:"Rehearse a peak on your own deployment, with made-up players. Only reads, unless --campaign is given."`
	Pause    pauseCommand    `cmd:"" help:"Stop the draws of a campaign, a task or one place."`
	Resume   resumeCommand   `cmd:"" help:"Lift a pause."`
	Rollback rollbackCommand `cmd:"" help:"Publish a campaign's previous revision again."`
	Status   statusCommand   `cmd:"" help:"Say whether all is well and, if not, what to do. Fails on a critical finding."`
	History  historyCommand  `cmd:"" help:"List a campaign's versions, top-ups, rollbacks and pauses, with who and when."`
	Archive  archiveCommand  `cmd:"" help:"Pause a campaign and take it out of all lists, or list those that are archived."`
	Overload overloadCommand `cmd:"" help:"Show how far the servers degrade under load, or force a step on all."`
	Block    blockCommand    `cmd:"" help:"Keep players from drawing, or list those who are."`
	Unblock  unblockCommand  `cmd:"" help:"Let blocked players draw again."`
	Erase    eraseCommand    `cmd:"" help:"Erase a player's data, for good."`
	Coupon   struct {
		Show   couponShowCommand   `cmd:"" help:"Print a coupon and its records."`
		Redeem couponRedeemCommand `cmd:"" help:"Use a coupon, once."`
		Undo   couponUndoCommand   `cmd:"" help:"Take a redemption back, on the record."`
	} `cmd:"" help:"Check and redeem coupons."`
	Orders   ordersCommands   `cmd:"" help:"Follow and settle what has been won."`
	Payouts  payoutsCommands  `cmd:"" help:"Pay cash in runs, and hold and release payouts."`
	Webhooks webhooksCommands `cmd:"" help:"Watch and mend deliveries."`
	Report   reportCommand    `cmd:"" help:"Print a campaign's books, and fail if they do not balance; or its results by place."`
	Verify   verifyCommand    `cmd:"" help:"Recount the ledger, and fail if a promise is broken."`
	Export   struct {
		Awards   exportAwardsCommand   `cmd:"" help:"Write a campaign's awards as CSV, XLSX or JSON."`
		POIs     exportPOIsCommand     `cmd:"" name:"pois" help:"Write a set of POIs as CSV, XLSX or JSON."`
		Posters  exportPostersCommand  `cmd:"" help:"Write a task's posters as HTML to print, or their codes and links as CSV, XLSX or JSON."`
		Campaign exportCampaignCommand `cmd:"" help:"Write the published campaign as the YAML that apply takes."`
	} `cmd:"" help:"Write data to standard output."`
	Unarchive    unarchiveCommand    `cmd:"" help:"Bring an archived campaign back, still paused."`
	RenewCode    renewCodeCommand    `cmd:"" help:"Give one place another code, so that its old poster stops working."`
	Admin        adminCommands       `cmd:"" help:"Give and take access to the console and the admin API."`
	Backup       backupCommand       `cmd:"" help:"Copy all data to one file, also while servers run."`
	Restore      restoreCommand      `cmd:"" help:"Fill a new folder or an empty database from a backup."`
	AfterRestore afterRestoreCommand `cmd:"" help:"Make safe a database that you have restored by your own means."`
	Token        tokenCommand        `cmd:"" help:"Print a player's token, for trying the API."`
	Secret       secretCommand       `cmd:"" help:"Print the secret with which your server signs players' tokens."`
	Explain      helpCommand         `cmd:"" name:"help" help:"List the commands, or show one's flags and examples."`
}

func (*commands) Help() string {
	return "The manual is the folder docs of the archive or the source; docs/on-call/commands.md has what all commands share.\n\n" +
		examples("demo", "serve", "help import pois")
}

// Main runs the process's command line, and returns its exit status.
func Main() int { return MainWithClock(time.Now) }

// MainWithClock is Main for a test that sets the time.
func MainWithClock(now func() time.Time) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	var all commands
	args := os.Args[1:]
	e := &env{globals: &all.globals, ctx: ctx, actor: commandActor(), now: now, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	e.ctx = sqldb.WithWaitNotice(ctx, func(holder string) { e.note("Waiting for %s…", holder) })
	command, err := parse(&all, args, kong.Bind(e), kong.BindToProvider(e.openExisting))
	if err != nil { // kong may have stopped before it set any flag
		byVariable, _ := strconv.ParseBool(os.Getenv("REDRAIN_JSON"))
		e.JSON = e.JSON || byVariable || slices.Contains(args, "--json")
	}
	switch {
	case errors.Is(err, errVersionAsked):
		err = e.printVersion()
	case err != nil:
		e.fail(withoutWrongSuggestions(err))
		e.note("Add --help to see the commands and their flags.")
		return 2
	default:
		if err = command.Run(); e.stores != nil {
			err = errors.Join(err, e.stores.Close())
		}
	}
	if err != nil {
		e.fail(err)
		return 1
	}
	return 0
}

func newParser(all *commands, bindings ...kong.Option) *kong.Kong {
	return kong.Must(all, append(bindings,
		kong.Name("redrain"), kong.Description("Location-based prize campaigns from one binary. Start with `redrain demo`."),
		kong.DefaultEnvars("REDRAIN"), kong.ConfigureHelp(kong.HelpOptions{Compact: true}))...)
}

// examples writes the end of a command's help, which kong takes from its Help method.
// Each is a command line without the program's name, and a test parses it.
func examples(lines ...string) string {
	return "Examples:\n\n\tredrain " + strings.Join(lines, "\n\tredrain ")
}
