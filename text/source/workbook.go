package source

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/wordloom/wordloom/internal/machine"
)

// openWorkbook reads one sheet of an .xlsx file as a table.
func (f *File) openWorkbook(ctx context.Context, e Entry, r io.Reader, opts Options) error {
	book, err := loadWorkbook(ctx, r)
	if err != nil {
		return err
	}
	f.closers = append(f.closers, book)
	if err := showWholeValues(book); err != nil {
		return err
	}
	sheet, err := chooseSheet(book, opts.Sheet)
	if err != nil {
		return err
	}
	next, err := sheetRows(book, sheet)
	if err != nil {
		return err
	}
	if opts.Format == Baskets {
		f.baskets, err = belowTitles(e, next, opts)
		return err
	}
	f.Table, err = newTable(next, opts)
	if err != nil {
		return fmt.Errorf("sheet %q: %w", sheet, err)
	}
	if opts.Sheet == "" && book.SheetCount > 1 {
		f.Table.Notes = append(f.Table.Notes, fmt.Sprintf("reading sheet %q, the only visible one with cells, in", sheet))
	}
	return nil
}

// loadWorkbook unpacks a workbook into memory.
func loadWorkbook(ctx context.Context, r io.Reader) (*excelize.File, error) {
	use := machine.Use{What: "the workbook", Remedy: "save the sheet as CSV"}
	packed, err := io.ReadAll(use.Reader(r))
	if err != nil {
		return nil, err
	}
	parts, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, damagedWorkbook(err)
	}
	size, err := unpackedSize(parts, int64(len(packed)))
	if err != nil {
		return nil, err
	}
	// The library copies the packed file, and parses the table of strings beside its XML.
	if err := use.Need(uint64(len(packed)) + 3*uint64(size)); err != nil {
		return nil, err
	}
	for _, part := range parts.File {
		if err := checkWorksheet(ctx, part); err != nil {
			return nil, err
		}
	}
	book, err := excelize.OpenReader(bytes.NewReader(packed), excelize.Options{UnzipSizeLimit: size, UnzipXMLSizeLimit: size})
	if err != nil {
		return nil, damagedWorkbook(err)
	}
	return book, nil
}

// checkWorksheet reports a fault in a sheet's XML, where the library would end the rows without a word.
func checkWorksheet(ctx context.Context, part *zip.File) error {
	if !strings.HasPrefix(part.Name, "xl/worksheets/") || !strings.HasSuffix(part.Name, ".xml") {
		return nil
	}
	content, err := part.Open()
	if err != nil {
		return damagedWorkbook(err)
	}
	defer content.Close()
	tokens := xml.NewDecoder(cancellable{ctx, content})
	for err == nil {
		_, err = tokens.Token()
	}
	if errors.Is(err, io.EOF) || ctx.Err() != nil {
		return ctx.Err()
	}
	return damagedWorkbook(err)
}

func damagedWorkbook(err error) error {
	return fmt.Errorf("the workbook is cut short or damaged (%s); copy it again, or open it and save it anew", err.Error())
}

// showWholeValues replaces the workbook's number formats, which can round an id
// or hide the year and the time of a date. Only leading zeros, as in 00000, stay.
func showWholeValues(book *excelize.File) error {
	const noFormat = -1 // even General, which is 0, rounds a barcode to ten digits
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return nil
	}
	codes := map[int]string{}
	if book.Styles.NumFmts != nil {
		for _, custom := range book.Styles.NumFmts.NumFmt {
			codes[custom.NumFmtID] = custom.FormatCode
		}
	}
	dateCode := "yyyy-mm-dd hh:mm:ss"
	dateStyle, err := book.NewStyle(&excelize.Style{CustomNumFmt: &dateCode})
	if err != nil {
		return damagedWorkbook(err)
	}
	styles := book.Styles.CellXfs.Xf
	dateFormat := *styles[dateStyle].NumFmtID
	for i := range styles {
		id := 0
		if styles[i].NumFmtID != nil {
			id = *styles[i].NumFmtID
		}
		switch code := codes[id]; {
		case len(code) > 1 && strings.Trim(code, "0") == "":
		case id == dateFormat || isDateFormat(id, code):
			styles[i].NumFmtID = new(dateFormat)
		default:
			styles[i].NumFmtID = new(noFormat)
		}
	}
	return nil
}

// isDateFormat knows the built-in formats of dates and times by their ids (ECMA-376
// part 1, 18.8.30), and a custom one by its letters outside quotes and brackets.
func isDateFormat(id int, code string) bool {
	if code == "" {
		return 14 <= id && id <= 22 || 27 <= id && id <= 36 || 45 <= id && id <= 47 || 50 <= id && id <= 58 || 71 <= id && id <= 81
	}
	for i := 0; i < len(code); i++ {
		switch code[i] {
		case '\\', '_', '*': // the next character is literal
			i++
		case '"':
			i += 1 + strings.IndexByte(code[i+1:], '"')
		case '[':
			i += 1 + strings.IndexByte(code[i+1:], ']')
		case 'y', 'm', 'd', 'h', 's', 'Y', 'M', 'D', 'H', 'S':
			return true
		}
	}
	return false
}

// chooseSheet finds a sheet by its name or its number. Without either it takes
// the only visible sheet that has cells.
func chooseSheet(book *excelize.File, wanted string) (string, error) {
	sheets := book.GetSheetList()
	if wanted != "" {
		if i := slices.IndexFunc(sheets, func(name string) bool { return sameName(name, wanted) }); i >= 0 {
			return sheets[i], nil
		}
		if n, err := strconv.Atoi(wanted); err == nil && n >= 1 && n <= len(sheets) {
			return sheets[n-1], nil
		}
		return "", fmt.Errorf("there is no sheet %q; the sheets are %q", wanted, sheets)
	}
	var filled []string
	for _, name := range sheets {
		if visible, _ := book.GetSheetVisible(name); !visible { // the name is the book's own
			continue
		}
		next, err := sheetRows(book, name)
		if err == nil {
			_, err = next()
		}
		if err == nil {
			filled = append(filled, name)
		} else if !errors.Is(err, io.EOF) {
			return "", err
		}
	}
	switch len(filled) {
	case 0:
		return "", refusal{errors.New("no visible sheet has any cell filled; name a hidden one with `sheet`"), "skipped as an empty workbook"}
	case 1:
		return filled[0], nil
	default:
		return "", fmt.Errorf("several sheets have cells; choose with `sheet` from %q", filled)
	}
}

// sheetRows returns the rows that are not empty.
func sheetRows(book *excelize.File, sheet string) (nextRow, error) {
	rows, err := book.Rows(sheet)
	if err != nil {
		return nil, damagedWorkbook(err)
	}
	at := Place{Unit: "row"}
	return func() (Row, error) {
		for rows.Next() {
			at.Number++
			cells, err := rows.Columns()
			if err != nil {
				return Row{}, damagedWorkbook(err)
			}
			if len(trimEmpty(cells)) > 0 {
				return Row{at, cells}, nil
			}
		}
		if err := rows.Error(); err != nil {
			return Row{}, damagedWorkbook(err)
		}
		return Row{}, io.EOF
	}, nil
}
