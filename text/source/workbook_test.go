package source

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/wordloom/wordloom/internal/testenv"
)

func TestWorkbookValuesAreWholeHoweverTheyAreShown(t *testing.T) {
	path := filepath.Join(t.TempDir(), "orders.xlsx")
	testenv.Python(t, "openpyxl", "-c", `
import sys, datetime, openpyxl
book = openpyxl.Workbook()
sheet = book.active
sheet.append(["Orders of 2024"]); sheet.append([]); sheet.append(["id", "value"])
moment = datetime.datetime(2024, 1, 2, 13, 4, 5)
for value, shown in [(8809123456789, "General"), (8809123456789, "0.00E+00"), (1234567, "#,##0.00"), (0.125, '0 "days"'), (501, "00000"),
        ("007", "General"), (moment, "mm-dd-yy"), (moment, 'm"월" d"일"'), (moment, "[$-409]h:mm AM/PM")]:
    sheet.append(["x", value])
    sheet.cell(sheet.max_row, 2).number_format = shown
    sheet.cell(sheet.max_row, 2).font = openpyxl.styles.Font(bold=True)
book.save(sys.argv[1])`, path)
	want := "8809123456789/8809123456789/1234567/0.125/00501/007" + strings.Repeat("/2024-01-02 13:04:05", 3)
	if got, _, err := textAt(t, Options{Columns: []string{"value"}}, path); got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

// writeWorkbook writes an empty sheet, and then a sheet of one review for each name.
func writeWorkbook(t *testing.T, sheets ...string) string {
	t.Helper()
	book := excelize.NewFile()
	for _, name := range sheets {
		testenv.Must(book.NewSheet(name))(t)
		testenv.Check(t, book.SetSheetRow(name, "B2", &[]any{"id", "review"}))
		testenv.Check(t, book.SetSheetRow(name, "B4", &[]any{1, "good in " + name}))
		testenv.Check(t, book.SetSheetVisible(name, name != "hidden"))
	}
	return testenv.WriteFile(t, t.TempDir(), "export", testenv.Must(book.WriteToBuffer())(t).String())
}

func TestTheSheetIsChosenOrAskedFor(t *testing.T) {
	one, two := writeWorkbook(t, "hidden", "May"), writeWorkbook(t, "May", "June")
	for _, c := range [][3]string{
		{one, "", "good in May"}, {one, "hidden", "good in hidden"}, {two, "june", "good in June"}, {two, "2", "good in May"},
		{two, "", "choose with `sheet` from [\"May\" \"June\"]"}, {two, "July", `there is no sheet "July"`}, {two, "1", "the table is empty"},
	} {
		if got, _, err := textAt(t, Options{Sheet: c[1]}, c[0]); got != c[2] && !strings.Contains(fmt.Sprint(err), c[2]) {
			t.Errorf("sheet %q: got %q, %v; want %s", c[1], got, err, c[2])
		}
	}
	if docs, _, err := documentsAt(t, Options{}, one); err != nil || docs[0].Place.Number != 4 {
		t.Errorf("got %+v, %v; want row 4", docs, err)
	}
}

func TestABrokenSheetLosesNoRowsUnseen(t *testing.T) {
	book := testenv.Must(zip.OpenReader(writeWorkbook(t, "May")))(t)
	defer book.Close()
	parts := map[string]string{}
	for _, part := range book.File {
		parts[part.Name] = strings.Replace(string(testenv.Must(fs.ReadFile(book, part.Name))(t)), `<row r="4"`, "\v"+`<row r="4"`, 1)
	}
	_, _, err := textAt(t, Options{}, testenv.WriteFile(t, t.TempDir(), "a.xlsx", zipOf(t, parts)))
	if !strings.Contains(fmt.Sprint(err), "the workbook is cut short or damaged") {
		t.Errorf("got %v", err)
	}
}

// FuzzWorkbook changes a sheet and its number formats inside a sound zip.
func FuzzWorkbook(f *testing.F) {
	const sheet, styles = "xl/worksheets/sheet1.xml", "xl/styles.xml"
	book := excelize.NewFile()
	testenv.Check(f, book.SetSheetRow("Sheet1", "A1", &[]any{"id", "review"}))
	testenv.Check(f, book.SetSheetRow("Sheet1", "A2", &[]any{45000.5, "good"}))
	testenv.Check(f, book.SetCellStyle("Sheet1", "A2", "A2", testenv.Must(book.NewStyle(&excelize.Style{CustomNumFmt: new(`[$-409]m"x"\d`)}))(f)))
	packed := testenv.Must(book.WriteToBuffer())(f).Bytes()
	archive, parts := testenv.Must(zip.NewReader(bytes.NewReader(packed), int64(len(packed))))(f), map[string]string{}
	for _, part := range archive.File {
		parts[part.Name] = string(testenv.Must(fs.ReadFile(archive, part.Name))(f))
	}
	f.Add(parts[sheet], parts[styles])
	f.Fuzz(func(t *testing.T, cells, formats string) {
		defer testenv.Frugal(t)()
		parts[sheet], parts[styles] = cells, formats
		path := testenv.WriteFile(t, t.TempDir(), "a.xlsx", zipOf(t, parts))
		if got, _, err := textAt(t, Options{Columns: []string{"1", "2"}}, path); err == nil && !utf8.ValidString(got) {
			t.Fatalf("%q is not UTF-8", got)
		}
	})
}
