package campaigns

import (
	"net/http"
	"strings"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/campaigns"
	"github.com/redrain/redrain/admin/internal/console/page"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table"
)

func showDraftFile(v *page.Visit, p *draftPage) error {
	p.Tab = "file"
	p.Form.Values.Set("file", p.File)
	return v.Render("draft-file", p)
}

func saveDraftFile(v *page.Visit, p *draftPage) error {
	p.Tab = "file"
	stale, err := p.save(strings.ReplaceAll(p.Form.Values.Get("file"), "\r\n", "\n"))
	switch {
	case err != nil:
		return v.Reject(err, p.Form, "draft-file", p)
	case stale:
		return v.Render("draft-file", p)
	}
	return v.Redirect(p.Path("file"), v.T("Saved to the draft."))
}

func uploadDraft(v *page.Visit) error {
	f := page.NewForm(nil)
	text, warnings, err := uploadedCampaign(v)
	if err != nil {
		f.Errors["file"] = v.Say(message.Of(err))
		return listCampaigns(v, f)
	}
	draft, err := v.Drafts.Add(v.Ctx, v.Actor, campaigns.NewDraft{File: string(text)})
	if refusal, refused := action.AsRefusal(err); refused {
		f.Errors["file"] = v.Say(message.Of(table.WithEncoding(refusal, warnings)))
		return listCampaigns(v, f)
	}
	if err != nil {
		return err
	}
	return v.Redirect(draftPath(draft.ID, "basics"), strings.TrimSpace(v.T("The file is now a draft.")+"\n"+v.Say(message.Join("\n", warnings...))))
}

// uploadedCampaign reads the form's only field. UTF-16 may take twice a file's bytes.
func uploadedCampaign(v *page.Visit) (text []byte, warnings []message.Message, err error) {
	noFile := message.New("page:no_campaign_file", "choose a campaign file")
	v.R.Body = http.MaxBytesReader(v.W, v.R.Body, 3*config.MaxFileBytes)
	parts, err := v.R.MultipartReader()
	if err != nil {
		return nil, nil, noFile
	}
	part, err := parts.NextPart()
	if err != nil || part.FileName() == "" {
		return nil, nil, noFile
	}
	// What package table says is about spreadsheets, and names fields that this form lacks.
	text, ofFile, err := table.ReadText(part, "", config.MaxFileBytes+1)
	switch {
	case err != nil:
		return nil, nil, table.WithEncoding(message.New("campaign:unreadable", "the file cannot be read as text; save the campaign as YAML or JSON in UTF-8, and upload it again"), ofFile)
	case len(ofFile) > 0:
		if guess, guessed := table.GuessedEncoding(ofFile); guessed {
			warnings = append(warnings, guess)
		}
		warnings = append(warnings, message.New("campaign:doubtful_text", "some letters may have been read wrongly, so check the names; if they look wrong, save the file as UTF-8 and upload it again"))
	}
	return text, warnings, nil
}
