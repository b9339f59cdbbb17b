// Builds the options that solving, analysing, generating and simulating take.
#nullable enable
using System.Globalization;
using System.Linq;

namespace Ghostrun
{
    /// <summary>Options as a JSON object, with numbers written the same in every locale.</summary>
    /// <remarks>Each <c>With</c> returns a new value. A <c>Settings</c> can be passed wherever a string of options can.</remarks>
    public sealed class Settings
    {
        /// <summary>The JSON text between the braces.</summary>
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

        /// <summary>Adds an option whose value is already JSON, such as a list or an object.</summary>
        public Settings WithJson(string name, string json) =>
            new Settings(members + (members.Length > 0 ? ", " : "") + Quoted(name) + ": " + json);

        public override string ToString() => "{" + members + "}";

        private static string Quoted(string text) => '"' + string.Concat(text.Select(Escaped)) + '"';

        private static string Escaped(char character) =>
            character < ' ' || character == '"' || character == '\\' ? $"\\u{(int)character:x4}" : $"{character}";
    }
}
