//! Moodle's grading worksheet in any language, and the bytes of a filled gradebook.

use crate::support::*;

const GERMAN: &str = "ID,\"Vollständiger Name\",E-Mail-Adresse,Status,Bewertung,Bestwertung,\"Bewertung kann geändert werden\",\"Zuletzt geändert (Abgabe)\",\"Zuletzt geändert (Bewertung)\",\"Feedback als Kommentar\"";
const TEAMS: &str = "Identifiant,Nom complet,Statut,Groupe,Note,Note maximale,Modifiable,Modification (travail),Modification (note)";
const WHEN: &str = "\"Montag, 5. Oktober 2026, 10:37\"";

/// The download's entries, each with a program, graded into `results.json`.
fn graded(uploads: &[(&str, &str)]) -> Course {
    let course = Course::sum("");
    course.write("grades.toml", "late.percent = 50");
    for (who, program) in uploads {
        course.write(&format!("submissions/{who}_assignsubmission_file/sum.py"), program);
    }
    course.ok(&["grade", "--no-explain", "--out=results.json"]);
    course
}

/// Fills a sheet in which `{}` stands for each grade, and checks all of the copy.
#[track_caller]
pub fn assert_filled(course: &Course, sheet: &str, grades: &[&str], flags: &[&str]) -> String {
    assert_eq!(sheet.matches("{}").count(), grades.len());
    course.write("sheet.csv", sheet.replace("{}", ""));
    let command = ["report", "results.json", "--roster=sheet.csv", "--fill=sheet.csv"];
    let done = course.ok(&[&command, flags].concat());
    let filled =
        grades.iter().fold(sheet.to_owned(), |sheet, grade| sheet.replacen("{}", grade, 1));
    assert_eq!(done.stdout, filled, "{}", done.stderr);
    done.stderr
}

#[test]
fn a_worksheet_is_read_by_position_in_any_language() {
    need!("python3");
    let course =
        graded(&[("A S001_501", SUM_PY), ("B S002_502", SUM_PY), ("C S003_503", WRONG_PY)]);
    let german = format!(
        "\u{FEFF}{GERMAN}\n\
         Teilnehmer/in501,A S001,a@example.org,Abgegeben - Verlängert bis: 9. Oktober 2026 17:00,{{}},\"24,00\",Ja,{WHEN},-,\n\
         Teilnehmer/in502,B S002,b@example.org,Abgegeben - 2 Stunden zu spät -  - ,{{}},\"24,00\",Ja,{WHEN},-,\n\
         Teilnehmer/in503,C S003,c@example.org,Abgegeben,{{}},\"24,00\",Ja,{WHEN},-,\n\
         Teilnehmer/in504,D S004,d@example.org,Keine Abgabe - Überfällig seit: 3 Tage,{{}},\"24,00\",Ja,-,-,\n"
    );
    let said = assert_filled(&course, &german, &["24", "12", "0", "0"], &[]);
    assert_has(&said, "filled `Bewertung` in 4 rows, out of 24");
    assert_has(&said, "tick \"Allow updating records that have been modified more recently");
    let odd = german.replace("24,00", "7,50");
    assert_filled(&course, &odd, &["\"7,5\"", "\"3,75\"", "0", "0"], &[]);

    // No heading is known, and there are dates of overrides, a marker and a workflow.
    let japanese = "識別子,氏名,学籍番号,状態,開始,終了,遮断,採点者,評点,最大評点,ワークフロー,変更可,更新 (提出),更新 (評定)\n\
        参加者501,A S001,9001,提出済み - 未採点,,2026年 10月 5日 17:00,,T,{},10.00,未採点,Yes,2026年 10月 5日 10:00,-\n\
        参加者502,B S002,9002,提出済み - 2 時間 遅く - 未採点,,2026年 10月 5日 17:00,,T,{},10.00,未採点,Yes,2026年 10月 5日 19:00,-\n\
        参加者503,C S003,9003,提出済み - 未採点,,2026年 10月 5日 17:00,,T,{},10.00,未採点,Yes,2026年 10月 5日 10:00,-\n\
        参加者504,D S004,9004,提出なし - 未採点,,2026年 10月 5日 17:00,,,{},10.00,未採点,Yes,-,-\n";
    assert_filled(&course, japanese, &["10", "5", "0", "0"], &[]);
}

#[test]
fn columns_that_were_moved_are_found_by_their_headings() {
    need!("python3");
    let course = graded(&[("A S001_501", SUM_PY)]);
    let english = "Maximum Grade,Grade,Status,Full name,Identifier\n24,{},Submitted - 1 day late,A S001,Participant 501\n";
    assert_filled(&course, english, &["12"], &[]);
    let canvas = "Week 3（7）,ID,Student\n12.50,,    Points Possible\n{},1,A S001\n";
    assert_filled(&course, canvas, &["12.5"], &[]);
    course
        .write("sheet.csv", "Abgabe,Bewertet,Bestwertung,Bewertung,ID\n-,-,24,,Teilnehmer/in501\n");
    course.refused(&["report", "results.json", "--fill=sheet.csv"], "with --out-of");

    let next_week = english.replace("501", "601");
    assert_has(assert_filled(&course, &next_week, &["12"], &[]), "may be another assignment's");
}

#[test]
fn blind_marking_goes_by_the_numbers() {
    need!("python3");
    let course = graded(&[("Participante_501", SUM_PY), ("Participante_502", WRONG_PY)]);
    let sheet = format!(
        "Identificador;Estado;Calificación;Máxima;Se puede cambiar;Modificación (entrega);Modificación\n\
         Participante502;Enviado;{{}};8,00;Sí;{WHEN};-\n\
         Participante503;Sin entrega;{{}};8,00;Sí;-;-\n\
         Participante501;Enviado - 1 hora después;{{}};8,00;Sí;{WHEN};-\n"
    );
    assert_filled(&course, &sheet, &["0", "0", "4"], &[]);
}

fn team_sheet(members: &[(u32, &str, bool)]) -> String {
    members.iter().fold(format!("{TEAMS}\n"), |sheet, (number, team, has_work)| {
        let (status, time) = if *has_work { ("Remis", WHEN) } else { ("Pas de travail", "-") };
        format!("{sheet}Participant{number},S00{number},{status},{team},{{}},20,Oui,{time},-\n")
    })
}

#[test]
fn teams_are_matched_by_group_and_never_by_number() {
    need!("python3");
    let course = graded(&[
        ("Team A_3", SUM_PY),
        ("Team B_1", WRONG_PY),
        ("lab 3_7", SUM_PY),
        ("Default group", SUM_PY),
        ("Lab - RD 2_8", SUM_PY),
    ]);
    let sheet = team_sheet(&[
        (1, "Team A", true),
        (2, "Team A", true),
        (3, "Team B", true),
        (4, "lab_3", true),
        (5, "Default group", true),
        (6, "Lab - R&D: 2", true),
        (7, "Team C", false),
    ]);
    let grades = ["20", "20", "0", "20", "20", "20", "0"];
    assert_filled(&course, &sheet, &grades, &[]);
    let english = sheet
        .replace(
            "Identifiant,Nom complet,Statut,Groupe,Note,",
            "Identifier,Full name,Status,Group,Grade,",
        )
        .replace("Participant", "Participant ");
    assert_filled(&course, &english, &grades, &[]);

    // Saved with the roster and in shards, participant 7 is still not the team with that number.
    for shard in ["1", "2"] {
        let flags = [format!("--shard={shard}/2"), format!("--out={shard}.json")];
        course.ok(&["grade", "--roster=sheet.csv", &flags[0], &flags[1]]);
    }
    course.ok(&["report", "1.json", "2.json", "--out=results.json"]);
    assert_filled(&course, &english, &grades, &[]);
}

#[test]
fn a_team_that_is_in_doubt_gives_nobody_a_grade() {
    need!("python3");
    let course = graded(&[("Team A_3", SUM_PY), ("lab 3_1", WRONG_PY)]);
    let renamed = team_sheet(&[(1, "Rouge", true), (3, "Vert", true), (4, "Bleu", false)]);
    let said = assert_filled(&course, &renamed, &["", "", ""], &[]);
    assert_has(said, "Team A matches no row");
    let alike = team_sheet(&[(1, "lab_3", true), (2, "lab 3", false), (3, "Team A", true)]);
    assert_filled(&course, &alike, &["", "", "20"], &[]);
}

#[test]
fn work_that_the_worksheet_shows_and_the_download_lacks_is_no_zero() {
    need!("python3");
    let course = graded(&[("A S001_501", SUM_PY)]);
    let sheet = format!(
        "{GERMAN}\nTeilnehmer/in501,A S001,,Abgegeben,{{}},24,Ja,{WHEN},-,\n\
         Teilnehmer/in502,B S002,,Abgegeben,{{}},24,Ja,{WHEN},-,\n\
         Teilnehmer/in503,C S003,,Keine Abgabe,{{}},24,Ja,-,-,\n"
    );
    let said = assert_filled(&course, &sheet, &["24", "", "0"], &[]);
    assert_has(said, "(B S002) left unchanged, since sheet.csv shows a submission that is not in");
}

#[test]
fn a_maximum_that_cannot_be_read_is_asked_for() {
    need!("python3");
    let course = graded(&[("A S001_501", SUM_PY)]);
    let english = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)";
    let sheets = [
        format!("{english}\nParticipant 501,A S001,Submitted,{{}},#####,-\n"),
        format!("{english}\nParticipant 501,A S001,Submitted,{{}},\"Fail\nPass\",-\n"),
        "Student,ID,Week 3 (7)\n    Points Possible,,\nA S001,1,{}\n".to_owned(),
        "Student,ID,Week 3 (7)\n    Points Possible,,0.00\nA S001,1,{}\n".to_owned(),
        "Name,Week 3 [Total Pts: ? Score] |456\nA S001,{}\n".to_owned(),
        "Name,Score,Max Points\nA S001,{},ten\n".to_owned(),
    ];
    for sheet in &sheets {
        assert_filled(&course, sheet, &["24"], &["--out-of=24"]);
        course.refused(&["report", "results.json", "--fill=sheet.csv"], "with --out-of");
    }
    let german = format!("{GERMAN}\nTeilnehmer/in501,A S001,,Abgegeben,{{}},,Ja,{WHEN},-,\n");
    assert_filled(&course, &german, &["24"], &["--out-of=24", "--column=Bewertung"]);
    course.refused(&["report", "results.json", "--fill=sheet.csv"], "with --out-of");
    course.refused(&["report", "results.json", "--fill=sheet.csv", "--out-of=0"], "above 0");
}

#[test]
fn only_moodle_s_own_status_makes_work_late() {
    need!("python3");
    let course = graded(&[("A S001_501", SUM_PY)]);
    for status in ["Enrolled late", "late", "Enrolled - 2 weeks late"] {
        let sheet = format!("Identifier,Name,Status,Score\n77,A S001,{status},{{}}\n");
        assert_filled(&course, &sheet, &["100"], &[]);
    }
    let sheet = "Identifier,Full name,Status,Grade,Maximum Grade\nParticipant 501,A S001,No submission - Assignment is overdue by: 2 days,{},10\n";
    assert_filled(&course, sheet, &["10"], &[]);
}

#[test]
fn every_other_cell_keeps_its_bytes() {
    need!("python3");
    let course = Course::sum("");
    course.write("submissions/s001/sum.py", SUM_PY);
    course.ok(&["grade", "--out=results.json"]);
    type Saving = fn(&str) -> Vec<u8>;
    let savings: [(&str, Saving); 5] = [
        ("Naïve", |text| encoding_rs::WINDOWS_1252.encode(text).0.into()),
        ("表示ソ", |text| encoding_rs::SHIFT_JIS.encode(text).0.into()),
        ("=Naïve", |text| format!("\u{FEFF}{text}").into()),
        ("Ĭ😀", |text| {
            format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
        }),
        ("Ĭ😀", |text| {
            format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect()
        }),
    ];
    for (name, save) in savings {
        let sheet = |grade: &str| {
            save(&format!(
                "sep=;\r\nClass list\n\n\"ID\";Name;Score;Notes\r\ns002; {name} ;7.50;\"a\r\nb\"\rs001;\"{name}\";\"{grade}\";5\" \r\n;;"
            ))
        };
        course.write("sheet.csv", sheet(""));
        course.ok(&["report", "results.json", "--fill=sheet.csv", "--out=upload.csv"]);
        assert_eq!(std::fs::read(course.path("upload.csv")).unwrap(), sheet("100"), "{name}");
    }

    course.write("sheet.csv", b"ID,Name\r\ns001,Na\xEFve\r\ns002,B");
    let fill = ["report", "results.json", "--fill=sheet.csv", "--out=upload.csv", "--column"];
    course.ok(&[&fill[..], &["Week 3"]].concat());
    assert_eq!(
        std::fs::read(course.path("upload.csv")).unwrap(),
        b"ID,Name,Week 3\r\ns001,Na\xEFve,100\r\ns002,B,"
    );
    course.refused(&[&fill[..], &["Übung"]].concat(), "save the file as UTF-8");
}

#[test]
fn a_row_that_is_broken_is_named_by_its_line() {
    let course = Course::sum("");
    course.write("submissions/s001/notes.txt", "words");
    let rosters = [
        "ID,Name\r\ns001,A\r\n\r\ns002,\"B\r\ns003,C\r\n",
        "ID,Name\ns001,\"A\nA\"\ns002,\"B, b\ns003,\"C, c\"\n",
        "ID,Name\n\n\ns002,\"B\ns003,C\"\n",
        "s000\ns001\n\n\"s002\ns003\"\n",
    ];
    for roster in rosters {
        course.write("roster.csv", roster);
        course.refused(&["grade", "--roster=roster.csv"], "roster.csv: line 4: a quote");
    }
    course.write("sheet.csv", "ID,Name,Section,Score\ns001,A, a,Lab,\ns002,B,Lab,\n");
    course.refused(&["grade", "--fill=sheet.csv"], "line 2: this row has more cells");
}
