package places

import (
	"bufio"
	"cmp"
	"io"
	"mime/multipart"
	"net/url"
	"strings"

	"golang.org/x/text/width"

	"github.com/redrain/redrain/admin/internal/campaigns"
	"github.com/redrain/redrain/admin/internal/console/page"
	"github.com/redrain/redrain/admin/internal/places"
	"github.com/redrain/redrain/admin/internal/rest"
	"github.com/redrain/redrain/admin/internal/uploads"
	"github.com/redrain/redrain/poi"
)

// The fields that come before the file.
const (
	maxUploadFields     = 20
	maxUploadFieldBytes = 1024
)

type uploadFormPage struct {
	places.SetList
	Kind     string
	Prizes   page.Options
	MaxBytes int64
	// LastReading and LastDatum are those of the set that the form was opened for.
	LastReading page.Options
	LastDatum   string
	Form        *page.Form
}

func loadUploadForm(v *page.Visit, f *page.Form) (p uploadFormPage, err error) {
	p = uploadFormPage{Kind: cmp.Or(f.Get("kind"), "pois"), MaxBytes: uploads.MaxBytes, Form: f}
	switch p.Kind {
	case "pois":
		var last poi.Reading
		if last, err = lastReading(v, f.Get("set")); err == nil {
			p.LastReading, p.LastDatum = describeReading(v, last), last.Datum
			p.SetList, err = v.Places.Sets(v.Ctx, v.Actor)
		}
	case "codes":
		var list campaigns.CodePrizeList
		list, err = v.Campaigns.CodePrizes(v.Ctx, v.Actor)
		for _, prize := range list.Prizes {
			p.Prizes = append(p.Prizes, page.NewOption(prize.Campaign+"/"+prize.Prize, v.CampaignName(prize.CampaignName, prize.Test)+" · "+prize.PrizeName))
		}
	case "districts":
	default:
		err = page.ErrNotFound
	}
	return p, err
}

func showUploadForm(v *page.Visit) error {
	f := v.Query()
	f.Values.Set("prize", f.Get("campaign")+"/"+f.Get("prize"))
	f.Values.Set("alike", "on")
	p, err := loadUploadForm(v, f)
	if err != nil {
		return err
	}
	f.Values.Set("datum", p.LastDatum)
	return v.Render("places-upload", p)
}

func receiveUpload(v *page.Visit) error {
	v.R.Body = rest.Stream(v.W, v.R, uploads.MaxBytes+page.MaxFormBytes)
	f, file, err := fieldsBeforeFile(v)
	if err != nil {
		return page.ErrBrokenForm
	}
	settings, content := uploadSettings(f), bufio.NewReaderSize(file, peekedBytes)
	if f.Get("alike") != "" {
		last, err := lastReading(v, settings.Set)
		if err != nil {
			return err
		}
		if f.Get("opened-for") == settings.Set { // the form has offered that datum, so another was chosen on purpose
			last.Datum = ""
		}
		if needsNoEncoding(content) {
			last.Encoding = ""
		}
		settings = readAlike(settings, last)
	}
	upload, refusal := v.Uploads.Add(v.Ctx, v.Actor, uploads.NewUpload{Kind: f.Get("kind"), Name: file.FileName(), UploadSettings: settings, File: content})
	if refusal == nil {
		return v.Redirect("/places/uploads/"+upload.ID, "")
	}
	_, _ = io.Copy(io.Discard, v.R.Body) // a browser shows no answer until it has sent everything, or cannot
	p, err := loadUploadForm(v, f)
	if err != nil {
		return err
	}
	return v.Reject(refusal, f, "places-upload", p)
}

// fieldsBeforeFile leaves the file unread, so that it can stream to disk.
func fieldsBeforeFile(v *page.Visit) (*page.Form, *multipart.Part, error) {
	parts, err := v.R.MultipartReader()
	if err != nil {
		return nil, nil, err
	}
	f := page.NewForm(url.Values{"file": {""}})
	for range maxUploadFields {
		part, err := parts.NextPart()
		if err != nil || part.FormName() == "file" {
			return f, part, err
		}
		value, err := io.ReadAll(io.LimitReader(part, maxUploadFieldBytes))
		if err != nil {
			return nil, nil, err
		}
		f.Values.Set(part.FormName(), string(value))
	}
	return nil, nil, multipart.ErrMessageTooLarge
}

func columnRoles() []string { return []string{"id", "name", "lat", "lng", "point", "district"} }

func uploadSettings(f *page.Form) uploads.UploadSettings {
	var columns []string
	for _, role := range columnRoles() {
		if chosen := f.Get("column-" + role); chosen != "" {
			columns = append(columns, role+"="+chosen)
		}
	}
	campaign, prize, _ := strings.Cut(f.Get("prize"), "/")
	return uploads.UploadSettings{
		Set: typedSet(f), Append: f.Get("append") != "", SkipInvalid: f.Get("skip_invalid") != "", AllowShrink: f.Get("allow_shrink") != "",
		Columns: strings.Join(columns, ","), Order: f.Get("order"), Datum: f.Get("datum"), Sheet: f.Get("sheet"), Encoding: width.Fold.String(f.Get("encoding")),
		IDProperty: f.Get("id_property"), NameProperty: f.Get("name_property"), Campaign: campaign, Prize: prize, Column: f.Get("column"),
		Attributes: tickedAttributes(f), Where: typedConditions(f),
	}
}
