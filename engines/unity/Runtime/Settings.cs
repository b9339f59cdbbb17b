#nullable enable
using System.Globalization;
using System.Linq;

namespace Ghostrun
{
    /// <summary>Writes options as JSON, with the same numbers in every locale.</summary>
    public sealed class Settings
    {
        private readonly string members;

        public Settings() : this("") { }

        private Settings(string members) => this.members = members;

        public static implicit operator string?(Settings? settings) => settings?.ToString();

        public Settings With(string name, string value) => WithJson(name, Quoted(value));

        public Settings With(string name, bool value) => WithJson(name, value ? "true" : "false");

        public Settings With(string name, double value) =>
            WithJson(name, value.ToString("R", CultureInfo.InvariantCulture));

        public Settings With(string name, long value) => WithJson(name, value.ToString(CultureInfo.InvariantCulture));

        public Settings With(string name, ulong value) => WithJson(name, value.ToString(CultureInfo.InvariantCulture));

        /// <summary>For a value that is a list or an object.</summary>
        public Settings WithJson(string name, string json) =>
            new Settings(members + (members.Length > 0 ? ", " : "") + Quoted(name) + ": " + json);

        public override string ToString() => "{" + members + "}";

        private static string Quoted(string text) =>
            '"' + string.Concat(text.Select(it => it < ' ' || it == '"' || it == '\\' ? $"\\u{(int)it:x4}" : $"{it}")) + '"';
    }
}
