// The level and the assertions that the tests share.
using System;
using System.IO;

namespace Ghostrun.Tests
{
    internal static class Support
    {
        /// <summary>A level whose one guard watches the goal, beyond a wall with a door in it and a gap at its end.</summary>
        public static Level Gatehouse(string rules = "'takedown_radius': 1, 'bodies': 'anywhere'") => Parse(@"{
            'bounds': [0, 0, 20, 10], 'player': {'start': [1, 1]}, 'goal': {'at': [19, 5]},
            'walls': [{'rect': [8, 2, 9, 6]}], 'doors': [{'id': 'pörte', 'area': {'rect': [8, 0, 9, 2]}}],
            'guards': [{'id': '門番', 'at': [14, 5], 'fov': 70, 'range': 8}], 'rules': {" + rules + "}}");

        /// <summary>Reads a level whose JSON has single quotes, which need no escaping in C#.</summary>
        public static Level Parse(string json) => Level.FromJson(json.Replace('\'', '"'));

        /// <summary>Reads a file of the repository.</summary>
        public static string Read(string path) => File.ReadAllText(Path.Combine(Program.Checkout, path));

        public static double Distance(Point a, Point b) => Math.Sqrt(Math.Pow(a.X - b.X, 2) + Math.Pow(a.Y - b.Y, 2));

        public static void Assert(bool condition, object detail = null)
        {
            if (!condition)
            {
                throw new InvalidOperationException($"An assertion failed. {detail}");
            }
        }

        public static void AssertEqual<T>(T expected, T actual) => Assert(Equals(expected, actual), $"{actual} is not {expected}.");

        public static void AssertNear(double expected, double actual) =>
            Assert(Math.Abs(expected - actual) < 1e-3, $"{actual} is not {expected}.");

        public static void AssertNear(Point expected, Point actual) => AssertNear(0, Distance(expected, actual));

        public static T AssertThrows<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T error)
            {
                return error;
            }
            throw new InvalidOperationException($"The action threw no {typeof(T).Name}.");
        }

        /// <summary>Asserts that the action fails with this status, and with a message that contains the words.</summary>
        public static void AssertRefused(Status status, string words, Action action)
        {
            var error = AssertThrows<GhostrunException>(action);
            AssertEqual(status, error.Status);
            Assert(error.Message.Contains(words), error.Message);
        }
    }
}
