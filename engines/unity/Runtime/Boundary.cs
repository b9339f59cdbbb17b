#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Ghostrun
{
    /// <summary>How statuses, text and flags cross to the native library and back.</summary>
    internal static class Boundary
    {
        private static readonly UTF8Encoding Strict = new UTF8Encoding(false, throwOnInvalidBytes: true);

        public static void Check(this Status status)
        {
            if (status != Status.Ok)
            {
                throw new GhostrunException(status, Read(Native.ghostrun_last_error()));
            }
        }

        /// <summary>If the array was too small, it makes one of the size needed and gives false.</summary>
        public static bool Fits<T>(this Status status, ref T[] array, nint count)
        {
            if (status == Status.TooSmall)
            {
                array = new T[count];
                return false;
            }
            status.Check();
            return true;
        }

        public static byte Flag(bool value) => value ? (byte)1 : (byte)0;

        public static byte[] Utf8(string text)
        {
            if (text is null)
            {
                throw new ArgumentNullException(nameof(text));
            }
            // C would stop reading there.
            if (text.Contains('\0'))
            {
                throw new GhostrunException(Status.BadInput, "the text has a null character in it");
            }
            try
            {
                return Strict.GetBytes(text + '\0');
            }
            catch (EncoderFallbackException error)
            {
                throw new GhostrunException(Status.BadUtf8, $"the text has half a character at {error.Index}");
            }
        }

        public static byte[]? Options(string? json) => json is null ? null : Utf8(json);

        public static string Read(IntPtr text) => Marshal.PtrToStringUTF8(text) ?? "";

        /// <summary>Reads text that is ours to free.</summary>
        public static string Take(IntPtr text)
        {
            try
            {
                return Read(text);
            }
            finally
            {
                Native.ghostrun_string_free(text);
            }
        }
    }
}
