package league

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/director/director/internal/text"
)

// entries returns the drivers in all the rows.
func (l *layout) entries() ([]Entry, error) {
	var all []Entry
	classes := map[string]string{} // the first spelling of each class
	var team Entry                 // the last team's row of an iRacing export
	for _, r := range l.rows {
		if l.isRemark(r) {
			continue
		}
		entries, err := l.drivers(r)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", r.line, err)
		}
		for _, e := range entries {
			key := classKey(e.Class)
			classes[key] = cmp.Or(classes[key], e.Class)
			e.Class = classes[key]
			if l.isTeamRow(r) {
				e.Name, e.Account, e.Team = "", "", e.Name
				team = e
			} else if team.Team != "" && team.Number == e.Number {
				// The team's row stands for the car only until a driver does.
				e.Team, e.Points = team.Team, max(e.Points, team.Points)
				all = slices.DeleteFunc(all, func(other Entry) bool { return other == team })
			}
			if err := e.check(); err != nil {
				return nil, fmt.Errorf("line %d: %w", r.line, err)
			}
			if slices.Contains(all, e) {
				continue
			}
			if all = append(all, e); len(all) > MaxEntries {
				return nil, (&League{Entries: all}).Validate()
			}
		}
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("there are no cars under the headings in line %d", l.heading.line)
	}
	return all, nil
}

// isExport reports whether these are the headings of iRacing's export of a result.
func (l *layout) isExport() bool {
	return l.find([]string{"finpos"}) >= 0 && l.find([]string{"custid"}) >= 0
}

// isTeamRow reports whether a row is a team's, to which iRacing gives an account below zero.
func (l *layout) isTeamRow(r row) bool {
	return teamAccount.MatchString(r.cell(l.at[accountField]))
}

var teamAccount = regexp.MustCompile(`^[-−]\d{2}`)

func (l *layout) hasTeamRows() bool { return slices.ContainsFunc(l.rows, l.isTeamRow) }

// isRemark reports whether a row is no entry but a subheading, a footnote or a total.
func (l *layout) isRemark(r row) bool {
	filled, driver := r.filled(), l.driverName(r)
	switch {
	case isSum(filled) && filled[0] == driver && r.line == l.rows[len(l.rows)-1].line:
		// A row of sums may add up the car numbers too.
		return true
	case isCarNumber(carNumber(r.cell(l.at[numberField]))):
		return false
	case l.at[numberField] < 0:
		return isSum(filled) || len(filled) == 1 && !strings.ContainsFunc(driver, unicode.IsLetter)
	}
	return isSum(filled) || len(filled) == 1 && (r.cell(0) != "" || r.cell(l.at[nameField]) == "")
}

func (l *layout) driverName(r row) string {
	return cmp.Or(r.cell(l.at[nameField]), strings.TrimSpace(r.cell(l.first)+" "+r.cell(l.last)))
}

// drivers returns the drivers in a row.
func (l *layout) drivers(r row) ([]Entry, error) {
	if n := len(l.titles); len(r.cells) > n && strings.Join(r.cells[n:], "") != "" {
		return nil, fmt.Errorf("there are %d cells under %d headings; put quotation marks around a cell that holds the separator", len(r.cells), n)
	}
	cell := func(f field) string { return uncelled(r.cell(l.at[f])) }
	e := Entry{
		Number: carNumber(cell(numberField)), Account: l.account(cell(accountField)), Name: uncelled(l.driverName(r)),
		Spoken: cell(spokenField), Team: cell(teamField), Class: cell(classField), Results: cell(resultsField), Note: cell(noteField),
		Includes: cell(includesField),
	}
	if l.at[numberField] < 0 && e.Name+e.Account == "" {
		return nil, errors.New("the row has no name or account, and the list no car numbers")
	}
	if l.at[numberField] >= 0 && e.Number+e.Account == "" {
		return nil, fmt.Errorf("%.40q has no car number; give one in every row, also for the second driver of a car", cmp.Or(e.Name, e.Team))
	}
	var err error
	if e.Points, err = parseTotal(cell(pointsField)); err != nil {
		return nil, err
	}
	entries := []Entry{e}
	for _, column := range l.coDrivers {
		if e.Name, e.Spoken, e.Account, e.Note = r.cell(column), "", "", ""; e.Name != "" {
			entries = append(entries, e)
		}
	}
	return entries, nil
}

var (
	// dressedNumber matches #7, 7.0, and '07 and ="07", which keep a leading zero in a spreadsheet.
	dressedNumber = regexp.MustCompile(`^(?:#|'|=")? ?(\w+)(?:[.,]0{1,2}|")?$`)
	groupedDigits = regexp.MustCompile(`^\d{1,3}([., '’]\d{3})+([.,]0{1,2})?$`)
	roundedDigits = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+?\d+$`)
	accountText   = regexp.MustCompile(`^[\w:-]+$`)
)

func carNumber(cell string) string {
	cell = width.Fold.String(cell)
	if m := dressedNumber.FindStringSubmatch(cell); m != nil {
		return m[1]
	}
	return cell
}

// account undoes a spreadsheet's formatting of an id. It returns "" for a cell that holds none.
func (l *layout) account(cell string) string {
	id := carNumber(cell)
	if m := groupedDigits.FindStringSubmatch(id); m != nil {
		id = text.Squash(strings.TrimSuffix(id, m[2]))
	}
	if roundedDigits.MatchString(id) {
		l.doubt("the spreadsheet has rounded the ids under %q, so they are not used; format that column as text and enter them again", l.labels[l.at[accountField]])
		return ""
	}
	if id == "0" || isPlaceholder(id) || !accountText.MatchString(id) {
		return ""
	}
	return id
}
