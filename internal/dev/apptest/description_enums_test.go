package apptest

import (
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
)

const projectRoot = "../../../"

// literal also finds the name in a JSON tag.
var literal = regexp.MustCompile(`"([\w.-]+)(,omit\w+)?"`)

// literals returns the strings inside all that a pattern matches in some files of the program.
// Many values are not exported, or have no constant, so only the source can list them.
func literals(t *testing.T, glob, pattern string) (found []string) {
	t.Helper()
	files, err := filepath.Glob(projectRoot + glob)
	Must(t, err)
	for _, file := range slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		text, err := os.ReadFile(file)
		Must(t, err)
		for _, match := range regexp.MustCompile(pattern).FindAllString(string(text), -1) {
			for _, quoted := range literal.FindAllStringSubmatch(match, -1) {
				found = append(found, quoted[1])
			}
		}
	}
	if found == nil {
		t.Fatalf("%s has no string that matches %s", glob, pattern)
	}
	return found
}

func except(values []string, unwanted ...string) []string {
	return slices.DeleteFunc(slices.Clone(values), func(v string) bool { return slices.Contains(unwanted, v) })
}

// valuesInTheCode returns what each API's enums must list, by their names.
func valuesInTheCode(t *testing.T) (client, admin map[string][]string) {
	const (
		api, services = "internal/app/api/*.go", "admin/internal/"
		rules, tables = "lottery/internal/rules/*.go", "lottery/internal/tables/*.go"
	)
	in := func(glob, pattern string) []string { return literals(t, glob, pattern) }
	typed := func(glob, name string) []string { return in(glob, `\w +`+name+` = ".*?"`) }
	prefixed := func(glob, prefix string) []string { return in(glob, `\t`+prefix+`[A-Z]\w* += ".*?"`) }
	body := func(glob, function string) []string { return in(glob, `(?s)\b`+function+`\([^\n]*\{\n.*?\n\}`) }
	group := func(glob, first string) []string { return in(glob, `(?s)\n\t`+first+` [^\n]*= ".*?\n\)`) }

	datums, steps := in("geo/datum.go", `return "\w+"`), in("internal/pressure/step.go", `stepNames = .*`)
	refusals, events := typed(rules, "Code"), typed(tables, "EventType")
	client = map[string][]string{
		"AwardEventType": except(events, "award.paying", "award.reopened"), // these are never sent
		"AwardStatus":    typed(tables, "Status"),
		"Claim":          append(typed("config/*.go", "Claim"), "near"), // its constant is empty
		"Datum":          datums,
		"DrawOutcome":    in(api, `return drawJSON\{.*`),
		"LimitKind":      in(rules, `\.of\("\w+"|Quota\{c, "\w+"`),
		"Payout":         typed("config/*.go", "Payout"),
		"PrizeKind":      typed("config/*.go", "Kind"),
		"ProviderKind":   except(typed("internal/app/signin/*.go", "Kind"), "wechat-mini-program"), // no browser can use it
		"ProblemCode": slices.Concat(in(api, `Code: +"\w+"`), []string{"in_progress"}, // which is reserved
			except(refusals, "already_paid", "already_redeemed", "not_redeemable", "not_redeemed", "wrong_store", "edit_refused")), // only operators meet these
	}
	admin = map[string][]string{
		"ApprovalKind":        prefixed(services+"campaigns/requests.go", "Kind"),
		"ApprovalStatus":      typed(services+"campaigns/*.go", "RequestStatus"),
		"AreaKind":            prefixed(services+"results/*.go", "By"),
		"CoordinateOrder":     {"lat,lng", "lng,lat"},
		"TileDatum":           except(datums, "bd09"),
		"AuditOutcome":        prefixed(services+"audit/*.go", "outcome"),
		"BadRowUnit":          in("poi/internal/poifile/reader.go", `return "(feature|line)"`),
		"BillFlag":            typed(tables, "BillFlag"),
		"BillState":           typed(tables, "BillState"),
		"CampaignEventKind":   in(services+"history/timeline.go", `\b(kind :?= |f\.classify\(.*\), )"\w+"|: "[a-z]+",`),
		"CampaignState":       body(services+"status/dashboard.go", "func stateAt"),
		"CouponAction":        in(services+"support/coupons.go", `Action(:| =) "\w+"`),
		"DatabaseMemberState": prefixed("internal/sqldb/members.go", "Member"),
		"Datum":               datums,
		"DeliveryState":       typed(tables, "DeliveryState"),
		"DrawOutcome":         in(services+"support/grants.go", `Result: "\w+"|answer\.Result.*`),
		"DrawRefusal":         group(rules, "KeyReused"),
		"EventType":           events,
		"FindingCode":         in(services+"status/*.go", `(\bCode: |f\.Code[^=\n]* = |\badd\()"\w+"`),
		"HoldCause":           body(tables, `Hold\) Cause`),
		"Obstacle":            typed(services+"status/*.go", "Obstacle"),
		"OrderAction":         in("lottery/internal/orders/actions.go", `\n\t\{"\w+"`),
		"OrderStatus":         client["AwardStatus"],
		"OverloadChoice":      slices.Concat(steps, typed("internal/pressure/*.go", "Choice")),
		"OverloadLevel":       steps,
		"OverloadSource":      typed("internal/pressure/*.go", "Source"),
		"Payout":              client["Payout"],
		"PrizeKind":           client["PrizeKind"],
		"Role":                typed(services+"action/*.go", "Role"),
		"RunOrderStatus":      in("lottery/internal/orders/runlists.go", `"\w+": &run\.`),
		"Severity":            typed(services+"status/*.go", "Severity"),
		"ShortageCause":       group(services+"status/stock.go", "OutOfStock"),
		"TileSource":          group(services+"maptiles/maptiles.go", "Default"),
		"UploadKind":          prefixed(services+"uploads/*.go", "kind"),
		"UploadStage":         prefixed(services+"uploads/*.go", "stage"),
		"UploadedFileKind":    except(prefixed(services+"uploads/*.go", "kind"), "rain"), // which has no file
		"Via":                 typed(services+"action/*.go", "Via"),
		"ImportFormat":        slices.Concat(in("internal/table/*.go", `\.Format[^=\n]* = [^"\n]*"\w+"|case "kml".*`), in("poi/internal/importer/*.go", `Format: "\w+"`)),
		"OrderStage": slices.Concat(in(services+"support/progress.go", `return "\w+"\n`), typed(tables, "BillFlag"),
			except(client["AwardStatus"], "won", "paying", "expired"),
			[]string{"cash_expired", "coupon_expired", "awaits_manual", "awaits_webhook"}), // stageOf joins these from two words
		"ProblemCode": except(slices.Concat(refusals, in(services+"*/*.go", `\b[cC]ode[A-Z]\w* += "\w+"|Problem\{Status: [\w.]+, Code: "\w+"`)),
			"wrong_code", "inaccurate", "too_far", "too_fast", "not_collectable", // only players meet these
			"rate_limited"), // and only the sign-in page this
	}
	return client, admin
}

func TestEnumsListWhatTheCodeHas(t *testing.T) {
	t.Parallel()
	client, admin := descriptionsOf(Start(t, node.Settings{}))
	wantClient, wantAdmin := valuesInTheCode(t)
	for spec, want := range map[*openapi3.T]map[string][]string{client: wantClient, admin: wantAdmin} {
		for name, schema := range spec.Components.Schemas {
			var listed []string
			for _, value := range schema.Value.Enum {
				listed = append(listed, value.(string))
			}
			slices.Sort(listed)
			if inCode := slices.Compact(slices.Sorted(slices.Values(want[name]))); !slices.Equal(listed, inCode) {
				t.Errorf("%s, %s\n lists %q\n the code has %q", spec.Info.Title, name, listed, inCode)
			}
			delete(want, name)
		}
		if len(want) > 0 {
			t.Errorf("%s lacks %q", spec.Info.Title, slices.Sorted(maps.Keys(want)))
		}
	}
}

func TestEveryKindAndStatusListsItsValues(t *testing.T) {
	t.Parallel()
	choices := []string{"kind", "status", "state", "stage", "type", "result", "outcome", "cause", "severity", "payout", "role", "format", "unit", "per", "datum"}
	client, admin := descriptionsOf(Start(t, node.Settings{}))
	for _, spec := range []*openapi3.T{client, admin} {
		for name, schema := range spec.Components.Schemas {
			for field, property := range schema.Value.Properties {
				if slices.Contains(choices, field) && property.Value.Type.Is("string") && property.Value.Enum == nil && name != "Health" {
					t.Errorf("%s: %s.%s has no enum", spec.Info.Title, name, field)
				}
			}
		}
	}
}

func TestTheManualNamesEveryCode(t *testing.T) {
	t.Parallel()
	client, admin := descriptionsOf(Start(t, node.Settings{}))
	for page, spec := range map[string]*openapi3.T{"client-api.md": client, "admin-api.md": admin} {
		text, err := os.ReadFile(projectRoot + "docs/developer/" + page)
		Must(t, err)
		for _, code := range spec.Components.Schemas["ProblemCode"].Value.Enum {
			if !strings.Contains(string(text), "`"+code.(string)+"`") {
				t.Errorf("%s does not name %s", page, code)
			}
		}
	}
}

func descriptionsOf(n *Node) (client, admin *openapi3.T) {
	n.t.Helper()
	ofClient, err := n.description()
	Must(n.t, err)
	ofAdmin, err := n.adminDescription()
	Must(n.t, err)
	return ofClient.spec, ofAdmin.spec
}

func TestAParametersChoicesAreThoseThatItsRouteTakes(t *testing.T) {
	t.Parallel()
	n := Start(t, node.Settings{}).OpenTown()
	_, spec := descriptionsOf(n)
	owner, checked := n.Admin(admin.Grant{Name: "own", Role: admin.Owner}), 0
	for path, item := range spec.Paths.Map() {
		if item.Get == nil {
			continue
		}
		address := "/admin/api" + strings.NewReplacer("sets/{id}", "sets/shops", "{id}", "spring", "{task}", "rain").Replace(strings.TrimPrefix(path, "/admin/api"))
		for _, parameter := range item.Get.Parameters {
			name, schema := parameter.Value.Name, parameter.Value.Schema
			if schema.Ref != "" || schema.Value.Enum == nil {
				continue
			}
			refuses := func(value any) bool {
				query := url.Values{}
				if strings.HasSuffix(path, "/posters/file") { // only its sheets have a language and a layout
					query = url.Values{"task": {"rain"}, "format": {"html"}}
				}
				query.Set(name, value.(string))
				answer := owner.Get(address + "?" + query.Encode())
				return answer.Status == 400 && strings.Contains(answer.Body, name+" must")
			}
			if checked++; slices.ContainsFunc(schema.Value.Enum, refuses) || !refuses("other") {
				t.Errorf("%s does not take just %v as its %s", path, schema.Value.Enum, name)
			}
		}
	}
	if checked == 0 {
		t.Error("no parameter lists its choices")
	}
}
