//! A table of students in CSV, as spreadsheets and platforms really save it.

use std::io;
use std::path::{Path, PathBuf};

use crate::document::BadFile;
use crate::text::{self, MIB};

const MAX_BYTES: u64 = 32 * MIB;
const MAX_ROWS: usize = 200_000;

/// A title or two may stand above the header.
const HEADER_WITHIN: usize = 10;

/// What a column holds, by its heading.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Moodle's `Participant 123`.
    Participant,
    Id,
    Email,
    Name,
    FirstName,
    LastName,
    Group,
    Status,
}

impl Role {
    fn of(heading: &str) -> Option<Role> {
        Some(match &*squashed(heading) {
            "identifier" => Role::Participant,
            "id" | "sid" | "studentid" | "studentnumber" | "studentno" | "idnumber" | "userid"
            | "sisuserid" | "sisloginid" | "username" | "user" | "login" | "loginid" | "netid" => {
                Role::Id
            }
            "email" | "emailaddress" | "mail" => Role::Email,
            "student" | "name" | "fullname" | "studentname" => Role::Name,
            "firstname" | "givenname" | "first" | "forename" => Role::FirstName,
            "lastname" | "surname" | "familyname" | "last" => Role::LastName,
            "group" => Role::Group,
            "status" => Role::Status,
            _ => return None,
        })
    }
}

pub fn squashed(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Less odd spaces, and the `.0` that a spreadsheet adds to an id. `None` if it says nothing.
pub fn tidy(cell: &str) -> Option<String> {
    let words = cell.split_whitespace().collect::<Vec<_>>().join(" ");
    let whole = words.strip_suffix(".0").filter(|digits| digits.parse::<u64>().is_ok());
    Some(whole.unwrap_or(&words).to_owned()).filter(|words| words.contains(char::is_alphanumeric))
}

/// Canvas's row that gives each column's points.
pub fn is_points_row(row: &[String]) -> bool {
    row.first().is_some_and(|cell| squashed(cell).contains("pointspossible"))
}

/// A spreadsheet would run a cell that starts as a formula does.
pub fn as_text(cell: &str) -> String {
    let is_formula =
        cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
    format!("{}{cell}", if is_formula { "'" } else { "" })
}

#[derive(Clone)]
pub struct Sheet {
    pub path: PathBuf,
    pub rows: Vec<Vec<String>>,
    /// The index of the header's row, if it has one.
    pub header: Option<usize>,
    /// One for each column of the header.
    pub roles: Vec<Option<Role>>,
    delimiter: u8,
    /// How the file began, which tells its encoding.
    mark: &'static [u8],
    has_crlf: bool,
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Self, BadFile> {
        let bytes =
            text::read_limited(path, MAX_BYTES).map_err(|error| BadFile::whole(path, error))?;
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            return Err(BadFile::whole(path, "this is a workbook; save or download it as CSV"));
        }
        let content = text::decode(&bytes).map_err(|error| BadFile::whole(path, error))?;
        let (stated, content) = match content.split_once('\n') {
            Some((first, rest)) if first.len() == 5 && first.starts_with("sep=") => {
                (Some(first.as_bytes()[4]), rest)
            }
            _ => (None, &*content),
        };
        let parse = |delimiter: u8, most: usize| -> Vec<Vec<String>> {
            let reader = csv::ReaderBuilder::new()
                .delimiter(delimiter)
                .has_headers(false)
                .flexible(true)
                .from_reader(content.as_bytes());
            reader
                .into_records()
                .take(most)
                .flatten()
                .map(|row| row.iter().map(str::to_owned).collect())
                .collect()
        };
        // Without a header to go by, a comma is more often a part of a name than the others are.
        let fit = |delimiter: &u8| {
            let rows = parse(*delimiter, HEADER_WITHIN);
            (
                rows.iter().map(|row| known_headings(row)).max(),
                rows.iter().filter(|row| row.len() > 1).count(),
            )
        };
        let delimiter = stated
            .or([b',', b'|', b';', b'\t'].into_iter().max_by_key(|delimiter| {
                (fit(delimiter), *delimiter == b',' && !content.contains([';', '\t']))
            }))
            .unwrap_or(b',');
        let rows = parse(delimiter, MAX_ROWS + 1);
        if rows.len() > MAX_ROWS {
            return Err(BadFile::whole(path, format!("it has more than {MAX_ROWS} rows")));
        }
        let headings = |index: &usize| known_headings(&rows[*index]);
        let header = (0..rows.len().min(HEADER_WITHIN))
            .rev()
            .max_by_key(headings)
            .filter(|index| headings(index) > 0);
        let marks: [&[u8]; 2] = [b"\xEF\xBB\xBF", b"\xFF\xFE"];
        let mut sheet = Self {
            path: path.to_owned(),
            roles: header.map_or(Vec::new(), |header| {
                rows[header].iter().map(|heading| Role::of(heading)).collect()
            }),
            rows,
            header,
            delimiter,
            mark: marks.into_iter().find(|mark| bytes.starts_with(mark)).unwrap_or(b""),
            has_crlf: bytes.contains(&b'\r'),
        };
        sheet.find_participants();
        Ok(sheet)
    }

    /// Moodle's worksheet has its headings in the course's language, but always starts with a
    /// word and a number, and then the name.
    fn find_participants(&mut self) {
        let word = |row: &Vec<String>| {
            let (word, number) = row.first()?.trim().rsplit_once(' ')?;
            number.parse::<u64>().ok().map(|_| word.to_owned())
        };
        let [header, first, ..] = &self.rows[..] else { return };
        let is_worksheet = header.len() > 5
            && word(first).is_some()
            && self.rows[1..].iter().all(|row| word(row) == word(first));
        let has_ids = header.iter().skip(1).any(|heading| Role::of(heading) == Some(Role::Id));
        if is_worksheet && !has_ids && Role::of(&header[0]).is_none_or(|role| role == Role::Id) {
            self.roles = header.iter().map(|heading| Role::of(heading)).collect();
            (self.header, self.roles[0]) = (Some(0), Some(Role::Participant));
            self.roles[1].get_or_insert(Role::Name);
        }
    }

    /// A row's cells that have this role and are not blank.
    pub fn cells(&self, row: usize, role: Role) -> impl Iterator<Item = String> {
        let own =
            self.rows[row].iter().zip(&self.roles).filter(move |(_, own)| **own == Some(role));
        own.filter_map(|(cell, _)| tidy(cell))
    }

    /// In the form that it was read in, but for a legacy encoding, which becomes UTF-8.
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let ending =
            if self.has_crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.delimiter)
            .terminator(ending)
            .flexible(true)
            .from_writer(Vec::new());
        self.rows.iter().try_for_each(|row| writer.write_record(row))?;
        let mut content = writer.into_inner().map_err(|error| error.into_error())?;
        if self.mark == b"\xFF\xFE" {
            content = String::from_utf8_lossy(&content)
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect();
        }
        Ok([self.mark, &content].concat())
    }
}

fn known_headings(row: &[String]) -> usize {
    row.iter().filter_map(|heading| Role::of(heading)).count()
}
